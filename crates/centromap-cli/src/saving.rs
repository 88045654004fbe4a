//! `--out`: the folder is checked before the work, and no signal cuts its writing short.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::Result;
use centromap::explain::words::listed;
use centromap_io::OutputFolder;
use centromap_report::outputs::File;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::output;

pub struct Destination<'a> {
    path: &'a Path,
    folder: OutputFolder,
}

impl<'a> Destination<'a> {
    /// The folder that `--out` names, if it does, for a run that can make the files in `names`.
    pub fn new(
        path: Option<&'a Path>,
        names: &[&'static str],
        inputs: &[&Path],
    ) -> Result<Option<Self>> {
        path.map(|path| Ok(Self { path, folder: OutputFolder::new(path, names, inputs)? }))
            .transpose()
    }

    /// Writes the files, and says so.
    pub fn save(self, files: &[File]) -> Result<()> {
        uninterrupted(|| {
            self.folder.write(files)?.iter().for_each(|note| output::warn(note));
            let names: Vec<&str> = files.iter().map(|file| file.0).collect();
            let (names, path) = (listed(&names, names.len()), self.path.display());
            output::note(&format!("Wrote {names} to {path}"));
            Ok(())
        })
    }
}

/// Holds back the first Ctrl-C or `kill` until `work` is done. A second one acts at once.
fn uninterrupted(work: impl FnOnce() -> Result<()>) -> Result<()> {
    let (at_once, held) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, at_once.clone())?;
        flag::register(signal, at_once.clone())?;
        flag::register_usize(signal, held.clone(), signal as usize)?;
    }
    // With a handler, a limit on file size fails the write and does not end the process.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;

    let outcome = work();
    at_once.store(true, Ordering::SeqCst);
    if let signal @ 1.. = held.load(Ordering::SeqCst) {
        low_level::emulate_default_handler(signal as i32)?;
    }
    outcome
}
