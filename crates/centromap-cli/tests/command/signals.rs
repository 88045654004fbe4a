//! Closed pipes and Ctrl-C.

use std::process::Stdio;

use crate::support::{Folder, shoppers};

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::with(&shoppers(30));
    for arguments in ["fit table.csv -k 3", "fit table.csv -k 3 --json", "completions zsh"] {
        let (_, writer) = std::io::pipe().unwrap();
        let output = folder.command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{arguments}");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_ends_the_run_and_leaves_nothing() {
    use std::io::Write;
    use std::os::unix::process::{CommandExt, ExitStatusExt};

    let folder = Folder::with("");
    let mut command = folder.command("fit - --out run");
    // Tests that run as a background job inherit an ignored SIGINT.
    // SAFETY: `signal` is safe to call between fork and exec.
    #[allow(unsafe_code)]
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        });
    }
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the command is known to be reading when the signal comes.
    child.stdin.as_mut().unwrap().write_all(shoppers(10_000).as_bytes()).unwrap();
    let interrupt = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    assert!(!folder.path("run").exists());
}
