//! Results go to standard output, and all else to standard error.

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use centromap_report::text::{Style, printable};
use console::{Term, style};
use serde::Serialize;

/// How text suits standard output: its width, and colour if it is a terminal that wants it.
pub fn text_style() -> Style {
    let columns = Term::stdout().size_checked().map(|(_, columns)| usize::from(columns));
    Style { width: columns.unwrap_or(Style::default().width), colour: console::colors_enabled() }
}

/// Writes to standard output, through a buffer.
pub fn write(content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    content(&mut out).and_then(|()| out.flush()).context("cannot write to standard output")
}

/// Writes text to standard output as it is.
pub fn print(text: &str) -> Result<()> {
    write(|out| out.write_all(text.as_bytes()))
}

/// Writes a result to standard output, as JSON or as its `text`.
pub fn print_result<T: Serialize>(
    result: &T,
    json: bool,
    text: impl FnOnce(&T) -> String,
) -> Result<()> {
    if !json {
        return print(&text(result));
    }
    write(|out| {
        serde_json::to_writer_pretty(&mut *out, result)?;
        writeln!(out)
    })
}

/// Says what was done.
pub fn note(message: &str) {
    tell(String::new(), message);
}

/// Says what to distrust.
pub fn warn(message: &str) {
    tell(style("warning: ").for_stderr().yellow().bold().to_string(), message);
}

/// Says why the command stopped.
pub fn fail(message: &str) {
    tell(style("error: ").for_stderr().red().bold().to_string(), message);
}

fn tell(label: String, message: &str) {
    // A closed standard error is no reason to stop.
    writeln!(io::stderr(), "{label}{}", printable(message)).ok();
}

/// Whether the reader has left, as `head` does. That is no failure.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
