//! A progress line on standard error, for runs that are long enough to need one.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use centromap::{Monitor, Progress};
use indicatif::{ProgressBar, ProgressStyle};

/// A shorter run shows nothing.
const DELAY: Duration = Duration::from_millis(300);
const REDRAW: Duration = Duration::from_millis(100);

/// Shows progress while it lives, if standard error is a terminal. Drop it before printing.
pub struct Bar {
    latest: Arc<Mutex<Progress>>,
    /// The drawing thread, which ends when the sender is dropped.
    painter: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Bar {
    pub fn new() -> Self {
        let latest = Arc::new(Mutex::new(Progress { stage: "reading", done: 0, total: 0 }));
        let painter = std::io::stderr().is_terminal().then(|| {
            let ((stop, stopped), latest) = (mpsc::channel(), latest.clone());
            (stop, thread::spawn(move || paint(&latest, &stopped)))
        });
        Self { latest, painter }
    }
}

fn paint(latest: &Mutex<Progress>, stopped: &mpsc::Receiver<()>) {
    let style = |template| {
        ProgressStyle::with_template(template).expect("a valid template").progress_chars("━╸ ")
    };
    let open_ended = style("{spinner:.cyan} {msg} {elapsed:.dim}");
    let counted = style("{spinner:.cyan} {msg} {bar:24.cyan} {percent:>3}% {elapsed:.dim}");
    let (line, mut wait) = (ProgressBar::no_length(), DELAY);
    while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
        let Ok(progress) = latest.lock().map(|latest| *latest) else { break };
        line.set_style(if progress.total > 0 { &counted } else { &open_ended }.clone());
        line.update(|state| {
            state.set_len(progress.total as u64);
            state.set_pos(progress.done as u64);
        });
        line.set_message(progress.stage);
        wait = REDRAW;
    }
    line.finish_and_clear();
}

impl Monitor for Bar {
    fn report(&self, progress: Progress) {
        // Workers never wait to report: another report will follow.
        if let Ok(mut latest) = self.latest.try_lock() {
            *latest = progress;
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some((stop, painter)) = self.painter.take() {
            drop(stop);
            painter.join().ok();
        }
    }
}
