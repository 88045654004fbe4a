//! The centromap command. The binary and the Python package's entry point both call [`run`].

mod arguments;
mod commands;
mod output;
mod progress;
mod saving;

use std::ffi::OsString;

use clap::Parser;

/// The exit status when the input was refused.
const REFUSED: u8 = 1;
/// The exit status when the call was wrong.
const WRONG_CALL: u8 = 2;

/// Runs the command, given its arguments with the program's name first, and returns its exit
/// status: 0 when done, 1 when the input was refused, 2 when the call was wrong.
///
/// Ctrl-C ends the process at once, unless results are being saved, so a host that has its own
/// handler must restore the default first.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let error = match commands::Cli::try_parse_from(arguments) {
        Ok(cli) => match cli.run() {
            Ok(()) => return 0,
            Err(error) => error,
        },
        Err(message) => {
            // With nowhere to write to, the status is all that is left to give.
            message.print().ok();
            return if message.use_stderr() { WRONG_CALL } else { 0 };
        }
    };
    if output::is_closed_pipe(&error) {
        return 0;
    }
    output::fail(&format!("{error:#}"));
    match error.downcast_ref() {
        Some(centromap::Error::Usage(_)) => WRONG_CALL,
        _ => REFUSED,
    }
}
