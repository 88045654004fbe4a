//! The local web app of centromap.
//!
//! The page uploads a file once, and then asks for a fit whenever an option changes. The server
//! listens on loopback only and keeps everything in memory: it opens no file.

mod api;
mod guard;
mod jobs;
mod pages;
mod shelf;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::{Router, middleware};

use api::{App, results, tables};

/// The largest file that can be uploaded, in bytes.
const MAX_UPLOAD: usize = 2_000_000_000;
/// The largest of any other request. It may name every column.
const MAX_REQUEST: usize = 100_000_000;
/// A table that no page has asked after for this long is freed. An open page asks every minute.
const MAX_IDLE: Duration = Duration::from_secs(30 * 60);

/// The app, bound to a port on 127.0.0.1.
pub struct Server {
    listener: TcpListener,
}

impl Server {
    /// Takes a port, or with 0 any free one.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { listener })
    }

    /// Where it listens.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Serves until the process ends. Jobs share `threads` threads, or one a core.
    pub fn run(self, threads: Option<usize>) -> io::Result<()> {
        let app = Arc::new(App::new(threads));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.spawn(sweep(app.clone()));
        runtime.block_on(async {
            use axum::serve::ListenerExt;
            // Progress comes in small writes, which must not wait for one another.
            let listener = tokio::net::TcpListener::from_std(self.listener)?
                .tap_io(|connection| drop(connection.set_nodelay(true)));
            axum::serve(listener, routes(app)).await
        })
    }
}

fn routes(app: Arc<App>) -> Router {
    Router::new()
        .route("/", get(pages::index))
        .route("/assets/{name}", get(pages::asset))
        .route("/api/tables", post(tables::upload))
        .route("/api/tables/{table}", get(tables::keep).delete(tables::forget))
        .route("/api/tables/{table}/fit", post(results::fit))
        .route("/api/tables/{table}/compare", post(results::compare))
        .route("/api/tables/{table}/results/{result}/names", post(results::rename))
        .route("/api/tables/{table}/results/{result}/files/{name}", get(results::download))
        .layer(DefaultBodyLimit::max(MAX_REQUEST))
        .layer(middleware::from_fn(guard::admit))
        .with_state(app)
}

async fn sweep(app: Arc<App>) {
    loop {
        tokio::time::sleep(Duration::from_secs(60)).await;
        app.tables.drop_idle(MAX_IDLE);
    }
}
