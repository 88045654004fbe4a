//! Writing a folder of results: whole files or none, and never over an input.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use centromap::{Error, Result};

/// Refuses a folder in which one of `names` could not be written, or is one of the `inputs`.
/// Call it before long work; [`write_folder`] calls it too.
pub fn check_folder(folder: &Path, names: &[&str], inputs: &[&Path]) -> Result<()> {
    let refuse =
        |path: &Path, cause| Err(Error::Input(format!("cannot write {}: {cause}", path.display())));
    if let Some(file) = folder.ancestors().find(|path| path.exists()).filter(|path| !path.is_dir())
    {
        return refuse(folder, format!("{} is a file, not a folder", file.display()));
    }
    // Standard input may be redirected from a file in the folder.
    let source = |&input: &&Path| {
        if input == Path::new("-") { Path::new("/dev/stdin") } else { input }.canonicalize().ok()
    };
    let inputs: Vec<_> = inputs.iter().filter_map(source).collect();
    for path in names.iter().map(|name| folder.join(name)) {
        if path.is_dir() {
            return refuse(&path, "it is a folder".into());
        }
        if path.canonicalize().is_ok_and(|path| inputs.contains(&path)) {
            return refuse(&path, "it is an input of this run; choose another folder".into());
        }
    }
    Ok(())
}

/// Writes named files into a folder, which is made if need be.
///
/// All are written in full under temporary names before any takes its place.
pub fn write_folder(
    folder: &Path,
    files: &[(impl AsRef<str>, impl AsRef<[u8]>)],
    inputs: &[&Path],
) -> Result<()> {
    let names: Vec<&str> = files.iter().map(|(name, _)| name.as_ref()).collect();
    let write = || {
        let mut staged = Vec::new();
        for (name, bytes) in files {
            let mut file = AtomicWriteFile::open(folder.join(name.as_ref()))?;
            file.write_all(bytes.as_ref())?;
            // A full disk may only show once the data is flushed.
            file.sync_all()?;
            staged.push(file);
        }
        staged.into_iter().try_for_each(AtomicWriteFile::commit)
    };
    let failed =
        |cause: io::Error| Error::Input(format!("cannot write in {}: {cause}", folder.display()));
    check_folder(folder, &names, inputs)?;
    let is_new = !folder.exists();
    fs::create_dir_all(folder).map_err(failed)?;
    if is_new {
        // Only now does a path such as `new/..` lead anywhere.
        check_folder(folder, &names, inputs)?;
    }
    write().map_err(failed).inspect_err(|_| {
        if is_new {
            let _ = fs::remove_dir(folder);
        }
    })
}
