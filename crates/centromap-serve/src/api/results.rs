//! Fits and comparisons of an uploaded table, and their files.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex, Weak};

use axum::Json;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use centromap::analysis::{Outcome, analyze};
use centromap::compare::Plan;
use centromap::options::Options;
use centromap::{Error, Monitor, Result};
use centromap_report::outputs::{self, FIT_FILES, File};
use centromap_report::visual;
use serde::Deserialize;
use serde_json::{Value, json};

use super::tables::Upload;
use super::{Answer, App, GONE, wrong_option};
use crate::shelf::{Shelf, lock};

/// For each table. A page shows one fit and one comparison; the rest is slack.
const MOST_RESULTS: usize = 6;
/// What `--json` prints, offered beside the files of `--out`.
const RESULT_FILE: &str = "result.json";

/// What was made from one table.
pub(super) struct Results {
    finished: Shelf<Finished>,
    latest_fit: Mutex<Weak<Mutex<Outcome>>>,
    /// The user's names for each clustering, which come back whenever that clustering does.
    names: Mutex<HashMap<u64, Vec<String>>>,
}

impl Results {
    pub fn new() -> Self {
        let (latest_fit, names) = Default::default();
        Self { finished: Shelf::new(MOST_RESULTS), latest_fit, names }
    }
}

enum Finished {
    Fit(Arc<Mutex<Outcome>>),
    Comparison(Vec<File>),
}

fn fingerprint(outcome: &Outcome) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(&outcome.labels)
}

/// Read within the job, so that a wrong option gets the command's message.
fn options_of(mut asked: Value, app: &App) -> Result<Options> {
    let options = asked.get_mut("options").map(Value::take).unwrap_or_default();
    Ok(Options { threads: app.threads, ..serde_json::from_value(options).map_err(wrong_option)? })
}

/// Clusters the table, unless the latest fit needs no more than a new map.
fn outcome_of(upload: &Upload, options: &Options, monitor: &dyn Monitor) -> Result<Outcome> {
    let latest = lock(&upload.results.latest_fit).upgrade();
    if let Some(latest) = latest
        && let Some(redrawn) = lock(&latest).redraw(options, monitor)?
    {
        return Ok(redrawn);
    }
    let mut outcome = analyze(&upload.table, options, upload.like.as_ref(), monitor)?;
    let names = lock(&upload.results.names).get(&fingerprint(&outcome)).cloned();
    // Not by `rename`, which would refuse a name that another cluster has yet to give up.
    if let Some((names, model)) = names.zip(outcome.model.as_mut()) {
        for (cluster, name) in names.into_iter().enumerate() {
            outcome.analysis.clusters[cluster].name.clone_from(&name);
            model.clusters[cluster].name = name;
        }
    }
    Ok(outcome)
}

pub async fn fit(
    State(app): State<Arc<App>>,
    Path(table): Path<String>,
    Json(asked): Json<Value>,
) -> Answer {
    let upload = app.tables.get(&table).ok_or(GONE)?;
    Ok(app.jobs.turn().await?.stream(move |monitor| {
        let outcome = outcome_of(&upload, &options_of(asked, &app)?, monitor)?;
        let analysis = &outcome.analysis;
        let mut answer = json!({
            "html": visual::report_body(analysis, &upload.source),
            "files": FIT_FILES.iter().chain([&RESULT_FILE]).collect::<Vec<_>>(),
            "k": analysis.k,
            "grid": analysis.map.grid.to_string(),
            "settings": analysis.settings,
            "clustering": fingerprint(&outcome).to_string(),
            "columns": analysis.columns,
        });
        monitor.check()?;
        let outcome = Arc::new(Mutex::new(outcome));
        *lock(&upload.results.latest_fit) = Arc::downgrade(&outcome);
        answer["id"] = upload.results.finished.put(Finished::Fit(outcome)).into();
        Ok(answer)
    }))
}

pub async fn compare(
    State(app): State<Arc<App>>,
    Path(table): Path<String>,
    Json(asked): Json<Value>,
) -> Answer {
    let upload = app.tables.get(&table).ok_or(GONE)?;
    Ok(app.jobs.turn().await?.stream(move |monitor| {
        let (tables, options) = (std::slice::from_ref(&upload.table), options_of(asked, &app)?);
        let plan = Plan { runs: 1, ..Plan::default() };
        let comparison = centromap::compare::compare(tables, &options, &plan, monitor)?;
        let files = outputs::compare_files(&comparison);
        let names: Vec<&str> = files.iter().map(|file| file.0).collect();
        let id = upload.results.finished.put(Finished::Comparison(files));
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
    let finished = upload.results.finished.get(&result).ok_or(GONE)?;
    Ok(app.jobs.turn().await?.stream(move |_| {
        let Finished::Fit(outcome) = &*finished else {
            return Err(Error::Usage("a comparison has no names".into()));
        };
        let mut outcome = lock(outcome);
        outcome.rename(renaming.cluster, &renaming.name)?;
        let names = outcome.analysis.clusters.iter().map(|cluster| cluster.name.clone());
        lock(&upload.results.names).insert(fingerprint(&outcome), names.collect());
        Ok(json!({ "html": visual::report_body(&outcome.analysis, &upload.source) }))
    }))
}

pub async fn download(
    State(app): State<Arc<App>>,
    Path((table, result, name)): Path<(String, String, String)>,
) -> Answer {
    let upload = app.tables.get(&table).ok_or(GONE)?;
    let finished = upload.results.finished.get(&result).ok_or(GONE)?;
    let making = app.jobs.turn().await?.spawn(move || {
        let outcome = match &*finished {
            Finished::Fit(outcome) => lock(outcome).clone(),
            Finished::Comparison(files) => {
                return Ok(files.iter().find(|file| file.0 == name).cloned());
            }
        };
        Ok(if name == RESULT_FILE {
            serde_json::to_vec_pretty(&outcome.analysis).ok().map(|json| (RESULT_FILE, json))
        } else {
            outputs::fit_file(&name, &outcome, &upload.table, &upload.source)
        })
    });
    let Ok(Ok(file)) = making.await else {
        return Err((StatusCode::INTERNAL_SERVER_ERROR, "the file could not be made"));
    };
    let (name, content) = file.ok_or((StatusCode::NOT_FOUND, "there is no such file"))?;
    let attachment = format!("attachment; filename=\"{name}\"");
    Ok(([(header::CONTENT_DISPOSITION, attachment)], content).into_response())
}
