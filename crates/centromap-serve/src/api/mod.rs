//! What the page can ask for. `assets/types.d.ts` describes the answers.

pub mod results;
pub mod tables;

use axum::http::StatusCode;
use axum::response::Response;
use centromap::Error;

use self::tables::Upload;
use crate::jobs::{Jobs, Refusal};
use crate::shelf::Shelf;

const MOST_TABLES: usize = 4;

type Answer = Result<Response, Refusal>;

const GONE: Refusal = (StatusCode::NOT_FOUND, "the server no longer holds this; run it again");

pub struct App {
    pub tables: Shelf<Upload>,
    jobs: Jobs,
    threads: Option<usize>,
}

impl App {
    pub fn new(threads: Option<usize>) -> Self {
        Self { tables: Shelf::new(MOST_TABLES), jobs: Jobs::new(threads), threads }
    }
}

fn wrong_option(cause: serde_json::Error) -> Error {
    Error::Usage(cause.to_string())
}
