//! The `centromap` command.

fn main() -> std::process::ExitCode {
    centromap_cli::run(std::env::args_os()).into()
}
