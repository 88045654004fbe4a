//! Writing a folder of results: all the files or none, and never over an input.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use atomic_write_file::AtomicWriteFile;
use centromap::{Error, Result};

/// When a file was last written, if it exists.
type Stamp = Option<SystemTime>;

/// A folder that has been found fit to take a run's results. Make it before the long work.
#[derive(Debug)]
pub struct OutputFolder {
    path: PathBuf,
    /// Each file that such a run can make, and how it stood at the start.
    files: Vec<(&'static str, Stamp)>,
}

impl OutputFolder {
    /// Refuses a folder in which one of `names` cannot be written, or is one of the `inputs`.
    /// Nothing is made yet.
    pub fn new(path: &Path, names: &[&'static str], inputs: &[&Path]) -> Result<Self> {
        check_writable(path).map_err(|cause| refusal(path, cause))?;
        // Standard input may be redirected from a file in the folder.
        let source = |&input: &&Path| {
            if input == "-" { Path::new("/dev/stdin") } else { input }.canonicalize().ok()
        };
        let inputs: Vec<PathBuf> = inputs.iter().filter_map(source).collect();
        let inspect = |&name: &&'static str| {
            let file = path.join(name);
            check_replaceable(&file, &inputs).map_err(|cause| refusal(&file, cause))?;
            Ok((name, stamp(&file)))
        };
        Ok(Self { path: path.into(), files: names.iter().map(inspect).collect::<Result<_>>()? })
    }

    /// Writes `files`, which are among the folder's names, and makes the folder if need be.
    ///
    /// An earlier file that this run has no new one for would not match the others, so `.old` is
    /// added to its name. The result has a note on each of those.
    pub fn write(self, files: &[(&str, impl AsRef<[u8]>)]) -> Result<Vec<String>> {
        let made: Vec<&Path> = self.path.ancestors().take_while(|path| !path.exists()).collect();
        self.replace(files).map_err(|cause| {
            made.iter().for_each(|folder| _ = fs::remove_dir(folder));
            refusal(&self.path, cause)
        })
    }

    fn replace(&self, files: &[(&str, impl AsRef<[u8]>)]) -> io::Result<Vec<String>> {
        fs::create_dir_all(&self.path)?;
        let mut staged = Vec::new();
        for (name, bytes) in files {
            let mut file = AtomicWriteFile::open(self.path.join(name))?;
            file.write_all(bytes.as_ref())?;
            // A full disk may only show once the data is flushed.
            file.sync_all()?;
            staged.push(file);
        }

        // Windows and some network drives cannot lock a folder. There the stamps alone must do.
        let _turn = File::open(&self.path).and_then(|folder| folder.lock().map(|()| folder));
        let changed = self.files.iter().find(|(name, then)| stamp(&self.path.join(name)) != *then);
        if let Some((name, _)) = changed {
            return Err(io::Error::other(format!(
                "another run or program changed {name} in the meantime, so the folder was left \
                 as it is; choose another, or run again to replace its files"
            )));
        }
        let mut notes = Vec::new();
        for (name, _) in self.files.iter().filter(|(_, stamp)| stamp.is_some()) {
            if files.iter().all(|(new, _)| new != name) {
                fs::rename(self.path.join(name), self.path.join(format!("{name}.old")))?;
                notes.push(format!("{name} was from an earlier run, and is now {name}.old"));
            }
        }
        staged.into_iter().try_for_each(AtomicWriteFile::commit)?;
        Ok(notes)
    }
}

fn refusal(path: &Path, cause: impl Display) -> Error {
    Error::Input(format!("cannot write to {}: {cause}", path.display()))
}

fn stamp(file: &Path) -> Stamp {
    file.metadata().and_then(|metadata| metadata.modified()).ok()
}

/// Tries a write in the folder, or in the one that it would be made in.
fn check_writable(folder: &Path) -> io::Result<()> {
    let folder = std::path::absolute(folder)?;
    // Where a path such as `new/..` leads cannot be checked before `new` is made.
    let nearest = folder.ancestors().find(|path| path.exists() || path.ends_with(".."));
    let nearest = nearest.ok_or(ErrorKind::NotFound)?;
    if nearest.is_file() {
        return Err(io::Error::other(format!("{} is a file, not a folder", nearest.display())));
    }
    AtomicWriteFile::open(nearest.join("trial"))?.discard()
}

fn check_replaceable(file: &Path, inputs: &[PathBuf]) -> io::Result<()> {
    let Ok(metadata) = file.symlink_metadata() else { return Ok(()) };
    if file.canonicalize().is_ok_and(|file| inputs.contains(&file)) {
        return Err(io::Error::other("it is an input of this run; choose another folder"));
    }
    if !metadata.is_file() {
        return Err(io::Error::other("it is a folder or a link, not a plain file"));
    }
    // Renaming would pass over a file's protection, or fail midway on one that Excel has open.
    File::options().write(true).open(file).map(drop)
}
