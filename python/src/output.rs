//! How a command ended, in the form in which Python gets it. Long lists are left out of the JSON, and cross as arrays.

use std::io::{self, Write};
use std::sync::Mutex;

use cgl::{Diagnostic, Error, Format, Grid, Limits, Report, Severity, Status, Sweep};
use numpy::{PyArray1, PyArrayDyn, PyArrayMethods};
use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;

use crate::call::Call;
use crate::columns::{self, Columns};

const FORMATS: [(&str, Format); 10] = [
    ("text", Format::Text),
    ("json", Format::Json),
    ("csv", Format::Csv),
    ("latex", Format::Latex),
    ("bfile", Format::Bfile),
    ("svg", Format::Svg),
    ("png", Format::Png),
    ("tikz", Format::Tikz),
    ("dot", Format::Dot),
    ("html", Format::Html),
];

create_exception!(cgl._engine, Failure, PyException, "There is no result. The argument is the `Output` that says why.");

/// A diagnostic: its severity, code and message, its file, line and column, and its help.
pub type Message = (&'static str, String, String, Option<String>, Option<usize>, Option<usize>, String);

#[pyclass(frozen, module = "cgl._engine")]
#[derive(Default)]
pub struct Output {
    /// The exit status of the command.
    #[pyo3(get)]
    status: u8,
    /// Whether an error or a limit kept the command from finishing.
    #[pyo3(get)]
    has_failed: bool,
    #[pyo3(get)]
    messages: Vec<Message>,
    /// The messages as the terminal shows them.
    #[pyo3(get)]
    diagnostics: String,
    /// The result, which may be partial, without the rows of a table or the values of a sequence.
    #[pyo3(get)]
    json: Option<String>,
    report: Option<Box<dyn Report>>,
    /// The shape and the values of a grid or a sequence, until Python takes them.
    array: Mutex<Option<(Vec<usize>, Vec<i32>)>>,
}

/// Bytes that are being written, within the limits of a call.
struct Buffer<'a> {
    bytes: Vec<u8>,
    limits: &'a Limits,
    failure: Option<Error>,
}

impl Output {
    /// One with the status and the diagnostics of a report, and no result.
    pub fn of_diagnostics(report: &dyn Report) -> Output {
        let mut diagnostics = Vec::new();
        report.write_diagnostics(&mut diagnostics, false).expect("a vector takes any bytes");
        Output {
            status: report.status().exit_code(),
            has_failed: !matches!(report.status(), Status::Done | Status::Negative),
            messages: messages(&report.diagnostics()),
            diagnostics: String::from_utf8_lossy(&diagnostics).into_owned(),
            ..Output::default()
        }
    }

    /// The output of a result, or of an error that has a partial result.
    pub fn of(result: impl Report + 'static, limits: &Limits) -> Result<Output, Error> {
        let mut output = Output::of_diagnostics(&result);
        // What was known at a timeout is still wanted.
        let limits = &limits.restarted();
        output.json = Some(if let Some(table) = result.as_table() {
            table.summary_json()
        } else if let Some(sequence) = result.as_sequence() {
            match sequence.to_array(limits) {
                Ok(Some(values)) => {
                    output.array = Some((vec![values.len()], values)).into();
                    sequence.summary_json()
                }
                Ok(None) => sequence.to_json(),
                Err(_) if output.has_failed => sequence.summary_json(),
                Err(error) => return Err(error),
            }
        } else {
            result.to_json()
        });
        output.report = Some(Box::new(result));
        Ok(output)
    }

    pub fn of_grid(grid: Grid) -> Output {
        let output = Output::of_diagnostics(&grid);
        Output { array: Some((grid.shape().to_vec(), grid.into_values())).into(), ..output }
    }

    /// Runs a family. A row with an error is part of the result, so it fails only if it is cut short.
    pub fn of_family(sweep: &Sweep, limits: &Limits) -> Result<Output, Error> {
        let mut json = Vec::new();
        let tally = sweep.write(Format::Json, &mut json, limits).expect("a vector takes any bytes");
        let json = Some(String::from_utf8(json).expect("JSON is text"));
        let is_unsaved = tally.diagnostics().iter().any(|found| found.code() == "write_failed");
        Ok(Output { json, has_failed: !tally.is_finished() || is_unsaved, ..Output::of_diagnostics(&tally) })
    }

    fn result(&self) -> Option<&dyn Report> {
        self.report.as_deref()
    }
}

#[pymethods]
impl Output {
    /// The names of the formats in which it can be rendered.
    #[getter]
    fn formats(&self) -> Vec<&'static str> {
        let is_supported = |format| self.result().is_some_and(|result| result.supports(format));
        FORMATS.into_iter().filter(|&(_, format)| is_supported(format)).map(|(name, _)| name).collect()
    }

    fn render(&self, py: Python, format: &str, call: Call) -> PyResult<Vec<u8>> {
        let named = FORMATS.into_iter().find(|&(name, _)| name == format).zip(self.result());
        let ((_, format), result) = named
            .filter(|((_, format), result)| result.supports(*format))
            .ok_or_else(|| PyValueError::new_err(format!("this result has no format `{format}`")))?;
        call.run(py, |limits| {
            let mut buffer = Buffer { bytes: Vec::new(), limits, failure: None };
            let written = result.write(format, &mut buffer);
            written.map(|()| buffer.bytes).map_err(|_| buffer.failure.expect("only a limit makes a buffer fail"))
        })
    }

    /// Hands over the values of a grid or a sequence without copying them, so only the first call gets them.
    fn take_array<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArrayDyn<i32>>>> {
        let array = self.array.lock().expect("nothing panics under this lock").take();
        array.map(|(shape, values)| PyArray1::from_vec(py, values).reshape(shape)).transpose()
    }

    /// The columns of a table, by name.
    fn columns(&self, py: Python, is_partizan: bool, call: Call) -> PyResult<Columns> {
        let table =
            self.result().and_then(Report::as_table).ok_or_else(|| PyValueError::new_err("this is no table"))?;
        call.run(py, |limits| columns::of_table(table, is_partizan, limits))
    }
}

impl Write for Buffer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const BYTES_BETWEEN_CHECKS: usize = 1 << 16;
        let before = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        if before / BYTES_BETWEEN_CHECKS != self.bytes.len() / BYTES_BETWEEN_CHECKS {
            self.failure = self.limits.check().err();
        }
        if self.failure.is_some() { Err(io::ErrorKind::Other.into()) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The exception for an error of the library.
pub fn failure(error: Error) -> PyErr {
    Failure::new_err((Output::of_diagnostics(&error),))
}

pub fn format_name(format: Format) -> &'static str {
    FORMATS.into_iter().find(|&(_, own)| own == format).expect("the format has a name").0
}

pub fn messages(diagnostics: &[Diagnostic]) -> Vec<Message> {
    let message = |found: &Diagnostic| {
        let severity = match found.severity() {
            Severity::Warning => "warning",
            Severity::Limit => "limit",
            Severity::FailedClaim => "claim",
            _ => "error",
        };
        let file = found.span().map(|span| span.file().to_owned());
        let (line, column) = found.span().map(|span| span.line_and_column()).unzip();
        (severity, found.code().to_owned(), found.message().to_owned(), file, line, column, found.help().to_owned())
    };
    diagnostics.iter().map(message).collect()
}
