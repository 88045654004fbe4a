//! Keeps other web sites out. Any page in the user's browser can send requests to loopback.

use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderName};
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const SAFETY: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; img-src data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

pub async fn admit(request: Request, next: Next) -> Response {
    match check(request.headers()) {
        Ok(()) => (SAFETY, next.run(request).await).into_response(),
        Err(reason) => (StatusCode::FORBIDDEN, SAFETY, reason).into_response(),
    }
}

fn check(headers: &HeaderMap) -> Result<(), &'static str> {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    // A site that points its own name at loopback still sends that name. Any port will do, since
    // an SSH tunnel may change it.
    let is_local = |host: Authority| ["127.0.0.1", "localhost", "[::1]"].contains(&host.host());
    if !host.parse().is_ok_and(is_local) {
        return Err("centromap answers only to 127.0.0.1 and localhost");
    }
    if headers.get(header::ORIGIN).is_some_and(|origin| *origin != format!("http://{host}")) {
        return Err("centromap answers only its own page");
    }
    Ok(())
}
