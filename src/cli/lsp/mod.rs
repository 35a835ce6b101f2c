//! `lsp`: a language server, which talks the Language Server Protocol on standard input and output.
//!
//! One thread reads the messages, and another answers them in order. Each open text is checked as a `Draft` of the
//! library, which gives its diagnostics, hovers, completions and so on. A text is checked again only when no further
//! message is waiting or a request has come, so fast typing causes no backlog.

mod answers;
mod documents;
mod places;

use std::io::{self, Write};
use std::sync::mpsc;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use answers::Answers;
use documents::{Documents, Opened};

type RequestError = (ErrorCode, String);

struct Server<'a> {
    out: &'a mut dyn Write,
    documents: Documents,
    /// What builds the answers for this client, or `None` before `initialize`.
    answers: Option<Answers>,
    is_shut_down: bool,
    /// Whether some text has changed since diagnostics were last published.
    must_publish: bool,
}

/// Serves an editor until `exit` or the end of the input, and gives the exit status. As the protocol asks, that is 0
/// only if `shutdown` came first.
pub fn serve(out: &mut dyn Write) -> io::Result<u8> {
    let (sender, messages) = mpsc::sync_channel(1024);
    std::thread::Builder::new().spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| Message::read(&mut input).transpose()).try_for_each(|message| sender.send(message))
    })?;
    let mut server =
        Server { out, documents: Documents::default(), answers: None, is_shut_down: false, must_publish: false };
    loop {
        // Diagnostics wait until no message is queued, so that no time goes into texts that are already out of date.
        let waiting = messages.try_recv().ok();
        if waiting.is_none() {
            server.publish()?;
        }
        match waiting.or_else(|| messages.recv().ok()) {
            Some(Ok(Message::Request(request))) => server.request(request)?,
            Some(Ok(Message::Notification(exit))) if exit.method == "exit" => break,
            Some(Ok(Message::Notification(notification))) => server.notification(notification)?,
            Some(Ok(Message::Response(_))) => {}
            // The message could not be parsed, so its id is unknown. The next message may still be valid.
            Some(Err(error)) if error.kind() == io::ErrorKind::InvalidData => {
                let error = json!({"code": ErrorCode::ParseError as i32, "message": error.to_string()});
                let body = json!({"jsonrpc": "2.0", "id": null, "error": error}).to_string();
                write!(server.out, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| server.out.flush())?;
            }
            Some(Err(error)) => {
                writeln!(io::stderr(), "error[bad_message]: cannot read from the editor: {error}").ok();
                return Ok(2);
            }
            None => break,
        }
    }
    server.publish().map(|()| u8::from(!server.is_shut_down))
}

impl Server<'_> {
    fn request(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        self.publish()?;

        let reply = match (&self.answers, method.as_str()) {
            _ if self.is_shut_down => Err((ErrorCode::InvalidRequest, "the server has been shut down".to_owned())),
            (None, "initialize") => Ok(self.answers.insert(Answers::new(&params["capabilities"])).initialize_result()),
            (None, _) => Err((ErrorCode::ServerNotInitialized, "`initialize` must come first".to_owned())),
            (_, "initialize") => Err((ErrorCode::InvalidRequest, "`initialize` may come only once".to_owned())),
            (_, "shutdown") => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            (Some(answers), method) => answer(answers, &mut self.documents, method, &params),
        };
        let response = match reply {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        };
        Message::Response(response).write(&mut self.out)
    }

    /// Handles a notification. An unknown, malformed or untimely notification is dropped, since it cannot be answered.
    fn notification(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        let Some(answers) = self.answers.as_ref().filter(|_| !self.is_shut_down) else { return Ok(()) };
        let document = &params["textDocument"];
        let version = document["version"].as_i64().unwrap_or_default();
        match (method.as_str(), document["uri"].as_str()) {
            ("textDocument/didOpen", Some(uri)) => {
                document["text"]
                    .as_str()
                    .into_iter()
                    .for_each(|text| self.documents.open(uri.to_owned(), version, text));
            }
            ("textDocument/didChange", Some(uri)) => {
                let Ok(changes) = read(&params, "/contentChanges") else { return Ok(()) };
                self.documents.change(uri, version, changes, answers.encoding);
            }
            ("textDocument/didClose", Some(uri)) => {
                self.documents.close(uri);
                self.send(json!({"uri": uri, "diagnostics": []}))?;
            }
            ("textDocument/didSave" | "workspace/didChangeWatchedFiles", _) => self.documents.invalidate_dependents(),
            _ => return Ok(()),
        }
        self.must_publish = true;
        Ok(())
    }

    /// Sends the diagnostics of each document whose draft is out of date.
    fn publish(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.must_publish) {
            for (uri, version) in self.documents.stale() {
                let opened = self.answers.as_ref().zip(self.documents.draft(&uri));
                let diagnostics = opened.map(|(answers, opened)| answers.diagnostics(&opened)).unwrap_or_default();
                self.send(json!({"uri": uri, "diagnostics": diagnostics, "version": version}))?;
            }
        }
        Ok(())
    }

    fn send(&mut self, diagnostics: Value) -> io::Result<()> {
        Message::Notification(Notification::new("textDocument/publishDiagnostics".to_owned(), diagnostics))
            .write(&mut self.out)
    }
}

/// The answer to a request about a document, which is JSON's `null` if the document is not open.
fn answer(answers: &Answers, documents: &mut Documents, method: &str, params: &Value) -> Result<Value, RequestError> {
    let mut about = |question: &dyn Fn(&Opened) -> Option<Value>| {
        let uri: String = read(params, "/textDocument/uri")?;
        Ok(documents.draft(&uri).and_then(|opened| question(&opened)).unwrap_or_default())
    };
    let position = read(params, "/position");
    match method {
        "textDocument/hover" => position.and_then(|at| about(&|opened| answers.hover(opened, at))),
        "textDocument/definition" => position.and_then(|at| about(&|opened| answers.definition(opened, at))),
        "textDocument/completion" => position.and_then(|at| about(&|opened| answers.completion(opened, at))),
        "textDocument/codeAction" => {
            let range = read(params, "/range")?;
            about(&|opened| Some(answers.fixes(opened, range, &params["context"]["only"])))
        }
        "textDocument/formatting" => about(&|opened| answers.formatting(opened)),
        "textDocument/semanticTokens/full" => about(&|opened| Some(answers.semantic_tokens(opened))),
        _ => Err((ErrorCode::MethodNotFound, format!("`{method}` is not served"))),
    }
}

/// The part of a message's parameters at a JSON pointer.
fn read<T: DeserializeOwned>(params: &Value, pointer: &str) -> Result<T, RequestError> {
    T::deserialize(params.pointer(pointer).unwrap_or(&Value::Null))
        .map_err(|error| (ErrorCode::InvalidParams, format!("at `{pointer}`: {error}")))
}
