//! The page that stands in for one that cannot be shown.

use std::fmt::Display;
use std::io::ErrorKind;

use askama::Template;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};

/// Why a page cannot be shown.
#[derive(Debug, Template)]
#[template(path = "problem.html")]
pub(crate) struct Problem {
    status: StatusCode,
    pub message: String,
}

impl Problem {
    /// The address leads nowhere.
    pub fn missing(message: impl Display) -> Problem {
        Problem { status: StatusCode::NOT_FOUND, message: message.to_string() }
    }

    /// What it leads to cannot be read.
    pub fn fault(message: impl Display) -> Problem {
        Problem { status: StatusCode::INTERNAL_SERVER_ERROR, message: message.to_string() }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.status, Html(self.to_string())).into_response()
    }
}

impl From<howdah_history::Error> for Problem {
    fn from(error: howdah_history::Error) -> Problem {
        match error {
            howdah_history::Error::Unknown(_) => Problem::missing(error),
            _ => Problem::fault(error),
        }
    }
}

impl From<howdah_storage::Error> for Problem {
    fn from(error: howdah_storage::Error) -> Problem {
        let status = match error.kind() {
            _ if error.is_not_found() => StatusCode::NOT_FOUND,
            ErrorKind::PermissionDenied => StatusCode::FORBIDDEN,
            _ => return Problem::fault(error),
        };
        Problem { status, message: error.to_string() }
    }
}
