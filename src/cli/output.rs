//! Results go to stdout, and warnings to stderr.

use crate::report::document::Document;
use crate::report::render;
use crate::text::escape::{terminal_json, terminal_text};
use anyhow::Result;
use serde::Serialize;
use std::io::{self, IsTerminal, Write};

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Json,
    Csv,
    Markdown,
    // Only `export` takes these two.
    #[value(hide = true)]
    Parquet,
    #[value(hide = true)]
    Jsonl,
    // Only `check` takes these two.
    #[value(hide = true)]
    Github,
    #[value(hide = true)]
    Sarif,
}

/// The width of output that does not go to a terminal.
const USUAL_COLUMNS: u16 = 80;

impl Format {
    /// Prints one of a result's three forms: all of it as JSON, its main rows as CSV, or a document.
    pub fn print(
        self,
        whole: &impl Serialize,
        rows: &[impl Serialize],
        document: impl FnOnce() -> Document,
    ) -> Result<()> {
        match self {
            Self::Markdown => print_raw(&render::markdown::render(&document())),
            Self::Json => print_json(whole),
            Self::Csv => print_csv(&render::csv::from_structs(rows)?),
            _ => print_styled(&render::terminal::render(&document(), columns())),
        }
    }
}

/// For a document beside a result that a program reads.
pub fn note_document(document: &Document) {
    let _ = write_all(anstream::stderr().lock(), &render::terminal::render(document, columns()));
}

fn columns() -> u16 {
    let chosen = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok()).filter(|columns| *columns > 0);
    let of_terminal = || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0);
    chosen.or_else(of_terminal).unwrap_or(USUAL_COLUMNS)
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value)? + "\n";
    print_raw(&if io::stdout().is_terminal() { terminal_json(&json) } else { json })
}

/// A program gets each cell as it is. A terminal would obey the escape codes in one.
pub fn print_csv(csv: &str) -> Result<()> {
    if io::stdout().is_terminal() { print_raw(&terminal_text(csv)) } else { print_raw(csv) }
}

/// Prints colours only on a terminal, and not under `NO_COLOR`.
pub fn print_styled(text: &str) -> Result<()> {
    write_all(anstream::stdout().lock(), text)
}

/// Prints `text` byte for byte.
pub fn print_raw(text: &str) -> Result<()> {
    write_all(io::stdout().lock(), text)
}

fn write_all(mut out: impl Write, text: &str) -> Result<()> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        // The reader has seen enough; the exit code still stands.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => Ok(other?),
    }
}

pub fn warn(message: &str) {
    note(&format!("warning: {message}"));
}

/// For an error that the command outlives.
pub fn warn_of_error(error: &anyhow::Error) {
    warn(&format!("{error:#}"));
}

pub fn note(message: &str) {
    // With stderr closed there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{}", terminal_text(message));
}
