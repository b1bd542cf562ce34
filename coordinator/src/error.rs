use std::fmt::Display;
use std::path::Path;

use recordhunt_proto::{ConnectError, JoinError};
use recordhunt_results::store::{self, Problem};
use recordhunt_rules::Illegal;

/// One line that names the cause and, where it can, the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A request or a file could not be understood.
    BadInput,
    /// The referee refused a solution.
    Illegal,
    /// Something failed at run time.
    Failed,
}

impl Error {
    pub(crate) fn bad_input(message: impl Display) -> Self {
        Error { kind: ErrorKind::BadInput, message: message.to_string() }
    }

    pub(crate) fn failed(message: impl Display) -> Self {
        Error { kind: ErrorKind::Failed, message: message.to_string() }
    }

    pub(crate) fn cannot(verb: &str, path: &Path, cause: impl Display) -> Self {
        Error::failed(format!("cannot {verb} {}: {cause}", path.display()))
    }

    pub(crate) fn stopped() -> Self {
        Error::failed("the coordinator has stopped")
    }

    /// Puts what is at fault before the message, unless that begins with it.
    pub(crate) fn about(self, subject: impl Display) -> Self {
        if self.message.starts_with(&format!("{subject} ")) {
            return self;
        }
        Error { message: format!("{subject}: {}", self.message), ..self }
    }
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Self {
        match error.problem {
            Problem::Newer(_) | Problem::Foreign => Error::bad_input(error),
            _ => Error::failed(error),
        }
    }
}

impl From<Illegal> for Error {
    fn from(illegal: Illegal) -> Self {
        let kind = if matches!(illegal, Illegal::Malformed(_)) { ErrorKind::BadInput } else { ErrorKind::Illegal };
        Error { kind, message: illegal.to_string() }
    }
}

impl From<recordhunt_rules::Error> for Error {
    fn from(error: recordhunt_rules::Error) -> Self {
        Error::bad_input(error)
    }
}

impl From<recordhunt_search::Error> for Error {
    fn from(error: recordhunt_search::Error) -> Self {
        Error::bad_input(error)
    }
}

impl From<JoinError> for Error {
    fn from(error: JoinError) -> Self {
        Error::bad_input(error)
    }
}

impl From<ConnectError> for Error {
    fn from(error: ConnectError) -> Self {
        match error {
            ConnectError::Unusable(_) => Error::bad_input(error),
            ConnectError::Unreachable { .. } => Error::failed(error),
        }
    }
}
