//! Uploading a table, keeping it and freeing it.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::{Body, HttpBody};
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use centromap::model::Model;
use centromap::table::Table;
use centromap_io::{ReadOptions, read_bytes, read_model_bytes};
use centromap_report::Source;
use futures_util::StreamExt;
use serde::Deserialize;
use serde_json::json;

use super::results::Results;
use super::{Answer, App, wrong_option};
use crate::MAX_UPLOAD;
use crate::jobs::Refusal;

/// An upload that sends nothing for this long gives up its turn.
const LONGEST_SILENCE: Duration = Duration::from_secs(30);

const BROKE_OFF: Refusal = (StatusCode::BAD_REQUEST, "the upload broke off");
const TOO_LARGE: Refusal =
    (StatusCode::PAYLOAD_TOO_LARGE, "the file is over the app's limit; centromap fit can read it");
const NO_ROOM: Refusal = (StatusCode::INSUFFICIENT_STORAGE, "there is no memory for this file");

/// A table, and all that was made from it.
pub struct Upload {
    pub(super) table: Table<'static>,
    /// The earlier model that it was read for, and that its fits are to be like.
    pub(super) like: Option<Model>,
    pub(super) source: Source,
    pub(super) results: Results,
}

#[derive(Deserialize)]
pub struct Reading {
    /// Only ever shown, and read for its extension.
    name: String,
    /// [`ReadOptions`] as JSON.
    options: Option<String>,
    /// The name of an earlier model, whose `like_bytes` come before the table's in the body.
    like: Option<String>,
    #[serde(default)]
    like_bytes: usize,
}

pub async fn upload(
    State(app): State<Arc<App>>,
    Query(reading): Query<Reading>,
    body: Body,
) -> Answer {
    if body.size_hint().lower() > MAX_UPLOAD as u64 {
        return Err(TOO_LARGE);
    }
    // The turn comes first, so that few files are ever in memory at once.
    let turn = app.jobs.turn().await?;
    let bytes = receive(body).await?;
    if bytes.len() < reading.like_bytes {
        return Err(BROKE_OFF);
    }
    Ok(turn.stream(move |monitor| {
        let Reading { name, options, like, like_bytes } = reading;
        let mut options: ReadOptions =
            serde_json::from_str(options.as_deref().unwrap_or("{}")).map_err(wrong_option)?;
        let mut arguments = options.to_arguments();
        arguments.extend(like.iter().map(|name| format!("--like={name}")));

        let (model, file) = bytes.split_at(like_bytes);
        let like = like.map(|name| read_model_bytes(&name, model)).transpose()?;
        if let Some(model) = &like {
            options = options.for_model(model);
        }
        let table = read_bytes(&name, file, &options, monitor)?;
        monitor.check()?;
        let (rows, columns) = (table.rows(), json!(table.names()));
        let source = Source { name, arguments };
        let id = app.tables.put(Upload { table, like, source, results: Results::new() });
        Ok(json!({ "id": id, "rows": rows, "columns": columns }))
    }))
}

/// The whole body or nothing, since half a table would still look like a table.
async fn receive(body: Body) -> Result<Vec<u8>, Refusal> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(body.size_hint().lower() as usize).or(Err(NO_ROOM))?;
    let mut chunks = body.into_data_stream();
    while let Some(chunk) =
        tokio::time::timeout(LONGEST_SILENCE, chunks.next()).await.or(Err(BROKE_OFF))?
    {
        let chunk = chunk.or(Err(BROKE_OFF))?;
        if bytes.len() + chunk.len() > MAX_UPLOAD {
            return Err(TOO_LARGE);
        }
        bytes.try_reserve(chunk.len()).or(Err(NO_ROOM))?;
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

pub async fn keep(State(app): State<Arc<App>>, Path(table): Path<String>) -> Json<bool> {
    Json(app.tables.get(&table).is_some())
}

pub async fn forget(State(app): State<Arc<App>>, Path(table): Path<String>) -> StatusCode {
    app.tables.remove(&table);
    StatusCode::NO_CONTENT
}
