//! Reads the keywords of a Python method. Numbers are read as the command reads its flags, so they have the same limits.

use std::fmt::Display;

use cgl::{Error, Play, Scope};
use pyo3::conversion::FromPyObjectOwned;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::output::failure;

/// A keyword that is missing counts as `None`.
#[derive(FromPyObject)]
pub struct Keywords<'py>(Bound<'py, PyDict>);

impl<'py> Keywords<'py> {
    pub fn optional<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        let read = |value: Bound<'py, PyAny>| {
            value.extract().map_err(|error: T::Error| {
                PyTypeError::new_err(format!("argument '{name}': {}", error.into().value(value.py())))
            })
        };
        self.given(name)?.map(read).transpose()
    }

    /// Its value, or if it is `None`, the default of the type: false, or an empty text or list.
    pub fn get<T: FromPyObjectOwned<'py> + Default>(&self, name: &str) -> PyResult<T> {
        self.optional(name).map(Option::unwrap_or_default)
    }

    /// Reads `str(value)` with one of the command's readers, whose error says what to write.
    pub fn parsed<T, E: Display>(&self, name: &str, read: fn(&str) -> Result<T, E>) -> PyResult<Option<T>> {
        let Some(value) = self.given(name)? else { return Ok(None) };
        let text = value.str()?.to_string();
        let refusal = |help: E| failure(Error::usage(format!("`{name}` cannot be `{text}`"), help.to_string()));
        read(&text).map(Some).map_err(refusal)
    }

    pub fn scope(&self) -> PyResult<Scope> {
        Ok(if self.get("all")? { Scope::All } else { Scope::Reachable })
    }

    pub fn play(&self) -> PyResult<Play> {
        Ok(if self.get("misere")? { Play::Misere } else { Play::Normal })
    }

    pub fn claims(&self) -> PyResult<bool> {
        self.get("no_claims").map(|no_claims: bool| !no_claims)
    }

    fn given(&self, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        Ok(self.0.get_item(name)?.filter(|value| !value.is_none()))
    }
}
