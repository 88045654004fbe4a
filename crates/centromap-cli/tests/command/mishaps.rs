//! Closed pipes, Ctrl-C, full disks, protected folders and too little memory.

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

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod linux {
    use std::fs::{self, File, Permissions};
    use std::io::Write;
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command, Stdio};
    use std::time::Duration;

    use super::*;

    /// The command as a plain user runs it from a terminal, under `ulimit` if there is one.
    fn command(folder: &Folder, arguments: &str, ulimit: Option<(u32, u64)>) -> Command {
        const CAP_DAC_OVERRIDE: libc::c_ulong = 1;
        let mut command = folder.command(arguments);
        // SAFETY: these are bare system calls, which are safe between fork and exec.
        unsafe {
            command.pre_exec(move || {
                // Tests that run as a background job inherit an ignored SIGINT.
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                libc::prctl(libc::PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
                if let Some((resource, most)) = ulimit {
                    libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most });
                }
                Ok(())
            });
        }
        command
    }

    fn interrupt(child: &Child) {
        // SAFETY: the child has not been waited for, so the id is still its own.
        assert_eq!(unsafe { libc::kill(child.id() as i32, libc::SIGINT) }, 0);
    }

    /// Asserts a refusal with these words, and gives what was printed.
    #[track_caller]
    fn refused(command: &mut Command, words: &str) -> Vec<u8> {
        let output = command.output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains(words), "{output:?}");
        output.stdout
    }

    fn saved(folder: &Folder) -> Vec<(String, Vec<u8>)> {
        let files = fs::read_dir(folder.path("run")).unwrap().map(Result::unwrap);
        let mut files: Vec<_> = files
            .map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap()))
            .collect();
        files.sort();
        files
    }

    #[test]
    fn an_interrupt_ends_the_run_and_leaves_nothing() {
        let folder = Folder::with("");
        let mut command = command(&folder, "fit - --out run", None);
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        // More than a pipe holds, so the command is known to be reading when the signal comes.
        child.stdin.as_mut().unwrap().write_all(shoppers(10_000).as_bytes()).unwrap();
        interrupt(&child);
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGINT));
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
    }

    #[test]
    fn an_interrupt_waits_for_a_write_to_finish() {
        let folder = Folder::with(&shoppers(30));
        fs::create_dir(folder.path("run")).unwrap();
        // The folder's lock stops the run between writing its files and naming them.
        let lock = File::open(folder.path("run")).unwrap();
        lock.lock().unwrap();
        let mut command = command(&folder, "fit table.csv -k 3 --out run", None);
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        while fs::read_dir(folder.path("run")).unwrap().count() < 5 {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(5));
        }
        interrupt(&child);
        lock.unlock().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGINT));
        let names: Vec<String> = saved(&folder).into_iter().map(|file| file.0).collect();
        assert_eq!(names, ["labels.csv", "map.png", "map.svg", "model.json", "report.html"]);
    }

    #[test]
    fn a_full_disk_keeps_the_earlier_files_and_still_gives_the_summary() {
        let folder = Folder::with(&shoppers(30));
        folder.text("fit table.csv -k 2 --out run");
        let before = saved(&folder);
        let small = Some((libc::RLIMIT_FSIZE, 4096));
        let mut fit = command(&folder, "fit table.csv -k 3 --out run", small);
        assert!(!refused(&mut fit, "cannot write to run: File too large").is_empty());
        assert!(saved(&folder) == before);

        let full = File::options().write(true).open("/dev/full").unwrap();
        refused(folder.command("assign run/model.json table.csv").stdout(full), "No space left");
    }

    #[test]
    fn a_protected_folder_or_file_is_refused_before_the_table_is_read() {
        let folder = Folder::with(&shoppers(30));
        folder.text("fit table.csv -k 2 --out run");
        for (protected, out) in [("run", "run"), ("run", "run/new"), ("run/model.json", "run")] {
            let set =
                |mode| fs::set_permissions(folder.path(protected), Permissions::from_mode(mode));
            set(0o555).unwrap();
            let arguments = format!("fit absent.csv --out {out}");
            refused(&mut command(&folder, &arguments, None), "Permission denied");
            set(0o755).unwrap();
        }
    }

    #[test]
    fn a_table_past_a_limit_or_the_memory_is_refused_from_its_start() {
        let folder = Folder::with(&("a,b\n".to_owned() + &"1.250000,2.500000\n".repeat(300_000)));
        for (bytes, words) in [(2 << 30, "GB of memory"), (30 << 30, "limit of 2,000,000,000")] {
            // The rest of the file is a hole, which takes no room on the disk.
            let file = File::options().write(true).open(folder.path("table.csv")).unwrap();
            file.set_len(bytes).unwrap();
            let cap = Some((libc::RLIMIT_AS, 1 << 30));
            refused(&mut command(&folder, "fit table.csv --threads 2", cap), words);
        }
    }
}
