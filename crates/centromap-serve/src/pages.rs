//! The app's page and the files that it loads. All are built into the program.

use askama::Template;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use centromap::layout::Method;
use centromap::prepare::{Categories, Scale};
use centromap::weights::Weighting;
use centromap::{Distance, Effort};
use centromap_io::{BadCells, Decimal, Header};
use centromap_report::visual::{Asset, REPORT_SCRIPTS, STYLES, method_summary};
use strum::VariantNames;

use crate::MAX_UPLOAD;

const OWN: &[Asset] = &[
    ("app.css", include_str!("../assets/app.css")),
    ("app.js", include_str!("../assets/app.js")),
    ("columns.js", include_str!("../assets/columns.js")),
    ("requests.js", include_str!("../assets/requests.js")),
    ("customers.csv", include_str!("../assets/customers.csv")),
];

const METHODS: &[Method] = <Method as strum::VariantArray>::VARIANTS;

#[derive(Template)]
#[template(path = "app.html")]
struct Index;

pub async fn index() -> Html<String> {
    Html(Index.to_string())
}

pub async fn asset(Path(name): Path<String>) -> Response {
    let Some((_, text)) = [OWN, STYLES, REPORT_SCRIPTS].concat().into_iter().find(|a| a.0 == name)
    else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        _ => "text/csv; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], text).into_response()
}
