//! Running the command in a folder of its own.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

/// A temporary folder that the command runs in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    /// With `content` as `table.csv`.
    pub fn with(content: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        std::fs::write(folder.path("table.csv"), content).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command, with arguments separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_centromap"));
        command
            .current_dir(&self.0)
            .env_remove("CLICOLOR_FORCE")
            .args(arguments.split_whitespace());
        command
    }

    /// The standard output of a run that must succeed.
    pub fn text(&self, arguments: &str) -> String {
        succeeded(self.command(arguments).output().unwrap())
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap()
    }

    /// The exit status and standard error of a run that must print nothing else.
    pub fn failure(&self, arguments: &str) -> (i32, String) {
        let output = self.command(arguments).output().unwrap();
        assert!(output.stdout.is_empty(), "{arguments}");
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    }
}

fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// What `fit` prints for a public dataset, unless the datasets are not there.
pub fn fit_dataset(name: &str, arguments: &str) -> Option<String> {
    let Some(folder) = std::env::var_os("CENTROMAP_DATASETS") else {
        eprintln!("skipped: CENTROMAP_DATASETS is not set");
        return None;
    };
    let mut command = Command::new(env!("CARGO_BIN_EXE_centromap"));
    command.arg("fit").arg(Path::new(&folder).join(name)).args(arguments.split_whitespace());
    Some(succeeded(command.output().unwrap()))
}

/// Made-up shoppers in three groups of equal size.
pub fn shoppers(rows: usize) -> String {
    let line = |row: usize| {
        let (income, visits, plan) =
            [(20.0, 3.0, "basic"), (90.0, 4.0, "gold"), (25.0, 30.0, "basic")][row % 3];
        let wobble = |step: usize| (row * step % 97) as f64 / 24.0;
        format!("C{row:04},{:.2},{:.2},{plan}\n", income + 2.0 * wobble(31), visits + wobble(56))
    };
    (0..rows).map(line).fold("customer,income,visits,plan\n".into(), |all, line| all + &line)
}
