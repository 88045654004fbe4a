//! What the page can ask for. `assets/types.d.ts` describes the answers.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex};

use axum::Json;
use axum::body::{Body, HttpBody};
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use centromap::analysis::{Outcome, analyze};
use centromap::compare::Plan;
use centromap::model::Model;
use centromap::options::Options;
use centromap::table::Table;
use centromap::{Error, Result};
use centromap_io::ReadOptions;
use centromap_report::outputs::{self, FIT_FILES, File};
use centromap_report::{Source, visual};
use futures_util::StreamExt;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::MAX_UPLOAD;
use crate::jobs::Jobs;
use crate::shelf::{Shelf, lock};

const MOST_TABLES: usize = 4;
/// For each table. A page shows one fit and one comparison; the rest is slack.
const MOST_RESULTS: usize = 6;
/// What `--json` prints, offered beside the files of `--out`.
const RESULT_FILE: &str = "result.json";

/// Why a request was not even started.
pub type Refusal = (StatusCode, &'static str);
type Answer = Result<Response, Refusal>;

const GONE: Refusal = (StatusCode::NOT_FOUND, "the server no longer holds this; run it again");
const TOO_LARGE: Refusal =
    (StatusCode::PAYLOAD_TOO_LARGE, "the file is over the app's limit; centromap fit can read it");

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

/// A table, and all that was made from it.
pub struct Upload {
    table: Table<'static>,
    source: Source,
    results: Shelf<Finished>,
    /// The user's names for each clustering, which come back whenever that clustering does.
    names: Mutex<HashMap<u64, Vec<String>>>,
}

enum Finished {
    Fit(Box<Mutex<Outcome>>, Source),
    Comparison(Vec<File>),
}

fn fingerprint(outcome: &Outcome) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(&outcome.labels)
}

fn parse<T: DeserializeOwned>(json: Value) -> Result<T> {
    serde_json::from_value(json).map_err(|cause| Error::Usage(cause.to_string()))
}

#[derive(Deserialize)]
pub struct Reading {
    /// Only ever shown, and read for its extension.
    name: String,
    /// [`ReadOptions`] as JSON.
    options: Option<String>,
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
    let (mut bytes, mut chunks) = (Vec::new(), body.into_data_stream());
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.or(Err((StatusCode::BAD_REQUEST, "the upload broke off")))?;
        if bytes.len() + chunk.len() > MAX_UPLOAD {
            return Err(TOO_LARGE);
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(turn.stream(move |monitor| {
        let options: ReadOptions = serde_json::from_str(reading.options.as_deref().unwrap_or("{}"))
            .map_err(|cause| Error::Usage(cause.to_string()))?;
        let table = centromap_io::read_bytes(&reading.name, &bytes, &options, monitor)?;
        monitor.check()?;
        let (rows, columns) = (table.rows(), json!(table.names()));
        let source = Source { name: reading.name, arguments: options.to_arguments() };
        let upload =
            Upload { table, source, results: Shelf::new(MOST_RESULTS), names: Mutex::default() };
        Ok(json!({ "id": app.tables.put(upload), "rows": rows, "columns": columns }))
    }))
}

pub async fn keep(State(app): State<Arc<App>>, Path(table): Path<String>) -> Json<bool> {
    Json(app.tables.get(&table).is_some())
}

pub async fn forget(State(app): State<Arc<App>>, Path(table): Path<String>) -> StatusCode {
    app.tables.remove(&table);
    StatusCode::NO_CONTENT
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Run {
    options: Options,
    /// As it was typed, so that a wrong one gets the command's message.
    grid: Option<String>,
    like: Option<Like>,
}

/// An earlier model: its file's name and text.
#[derive(Deserialize)]
struct Like {
    name: String,
    json: String,
}

impl Run {
    fn options(&self, app: &App) -> Result<Options> {
        let grid = self.grid.as_deref().map(str::parse).transpose()?.or(self.options.grid);
        Ok(Options { grid, threads: app.threads, ..self.options.clone() })
    }
}

pub async fn fit(
    State(app): State<Arc<App>>,
    Path(table): Path<String>,
    Json(run): Json<Value>,
) -> Answer {
    let upload = app.tables.get(&table).ok_or(GONE)?;
    Ok(app.jobs.turn().await?.stream(move |monitor| {
        let run: Run = parse(run)?;
        let model = run.like.as_ref().map(|like| Model::from_json(&like.json)).transpose()?;
        let mut outcome = analyze(&upload.table, &run.options(&app)?, model.as_ref(), monitor)?;
        if let Some((names, model)) =
            lock(&upload.names).get(&fingerprint(&outcome)).zip(outcome.model.as_mut())
        {
            for (cluster, name) in names.iter().enumerate() {
                outcome.analysis.clusters[cluster].name.clone_from(name);
                model.clusters[cluster].name.clone_from(name);
            }
        }
        let mut source = upload.source.clone();
        source.arguments.extend(run.like.into_iter().flat_map(|like| ["--like".into(), like.name]));
        let analysis = &outcome.analysis;
        let mut answer = json!({
            "html": visual::report_body(analysis, &source),
            "files": FIT_FILES.iter().chain([&RESULT_FILE]).collect::<Vec<_>>(),
            "k": analysis.k,
        "grid": analysis.map.grid.to_string(),
        "settings": analysis.settings,
            "clustering": fingerprint(&outcome).to_string(),
            "columns": analysis.columns,
        });
        monitor.check()?;
        answer["id"] = upload.results.put(Finished::Fit(Box::new(outcome.into()), source)).into();
        Ok(answer)
    }))
}

pub async fn compare(
    State(app): State<Arc<App>>,
    Path(table): Path<String>,
    Json(run): Json<Value>,
) -> Answer {
    let upload = app.tables.get(&table).ok_or(GONE)?;
    Ok(app.jobs.turn().await?.stream(move |monitor| {
        let (tables, options) =
            (std::slice::from_ref(&upload.table), parse::<Run>(run)?.options(&app)?);
        let plan = Plan { runs: 1, ..Plan::default() };
        let comparison = centromap::compare::compare(tables, &options, &plan, monitor)?;
        let files = outputs::compare_files(&comparison);
        let names: Vec<&str> = files.iter().map(|file| file.0).collect();
        let id = upload.results.put(Finished::Comparison(files));
        Ok(json!({ "id": id, "html": visual::compare_body(&comparison), "files": names }))
    }))
}

#[derive(Deserialize)]
pub struct Renaming {
    cluster: usize,
    name: String,
}

pub async fn rename(
    State(app): State<Arc<App>>,
    Path((table, result)): Path<(String, String)>,
    Json(renaming): Json<Renaming>,
) -> Answer {
    let upload = app.tables.get(&table).ok_or(GONE)?;
    let finished = upload.results.get(&result).ok_or(GONE)?;
    Ok(app.jobs.turn().await?.stream(move |_| {
        let Finished::Fit(outcome, source) = &*finished else {
            return Err(Error::Usage("a comparison has no names".into()));
        };
        let mut outcome = lock(outcome);
        outcome.rename(renaming.cluster, &renaming.name)?;
        let names = outcome.analysis.clusters.iter().map(|cluster| cluster.name.clone());
        lock(&upload.names).insert(fingerprint(&outcome), names.collect());
        Ok(json!({ "html": visual::report_body(&outcome.analysis, source) }))
    }))
}

pub async fn download(
    State(app): State<Arc<App>>,
    Path((table, result, name)): Path<(String, String, String)>,
) -> Answer {
    let upload = app.tables.get(&table).ok_or(GONE)?;
    let finished = upload.results.get(&result).ok_or(GONE)?;
    let making = app.jobs.turn().await?.spawn(move || {
        Ok(match &*finished {
            Finished::Comparison(files) => files.iter().find(|file| file.0 == name).cloned(),
            Finished::Fit(outcome, source) => {
                let outcome = lock(outcome).clone();
                if name == RESULT_FILE {
                    serde_json::to_vec_pretty(&outcome.analysis)
                        .ok()
                        .map(|json| (RESULT_FILE, json))
                } else {
                    outputs::fit_file(&name, &outcome, &upload.table, source)
                }
            }
        })
    });
    let Ok(Ok(file)) = making.await else {
        return Err((StatusCode::INTERNAL_SERVER_ERROR, "the file could not be made"));
    };
    let (name, content) = file.ok_or((StatusCode::NOT_FOUND, "there is no such file"))?;
    let attachment = format!("attachment; filename=\"{name}\"");
    Ok(([(header::CONTENT_DISPOSITION, attachment)], content).into_response())
}
