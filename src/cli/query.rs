//! `shortfall query`.

use super::inputs::{load, release, scan_options};
use super::output::{Format, print_csv, print_json, print_raw, print_styled};
use super::shared::Shared;
use super::verdict::Verdict;
use crate::model::ContextItem;
use crate::model::column::Row;
use crate::report::query::{self, grid, objects};
use crate::report::render;
use crate::scan::{Detail, Options};
use crate::system::files::read_user_text;
use crate::tables::catalogue::Catalogue;
use crate::tables::queries::{QUERIES, Query};
use crate::tables::sql::Sql;
use crate::tables::{Rows, csv};
use anyhow::{Context, Result, ensure};
use std::path::Path;

/// Ask anything else, in SQL
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shortfall query --list
  shortfall query previews-by-week
  shortfall query \"select label, emitted_units from deliveries where is_loss\" --format csv")]
pub struct Args {
    /// SQL, the name of a built-in query, or a .sql file
    #[arg(value_name = "SQL|NAME", required_unless_present = "list", allow_hyphen_values = true)]
    query: Option<String>,
    /// Show the built-in queries, and the tables' columns
    #[arg(long)]
    list: bool,
}

pub fn run(args: Args, shared: &Shared) -> Result<Verdict> {
    match args.query.as_deref().filter(|_| !args.list) {
        None => {
            let catalogue = Catalogue::built_in();
            shared.format().print(&catalogue, &catalogue.columns, || query::catalogue(&catalogue))?;
        }
        Some(query) => {
            let text = sql_of(query)?;
            let sql = Sql::new(&text).context("the query failed")?;
            let is_about_losses = QUERIES.iter().any(|named| named.sql == text && named.is_about_losses());
            let options = Options {
                detail: if is_about_losses { Detail::Losses } else { Detail::Rows },
                skips_items: !sql.used.contains_key(ContextItem::TABLE),
                ..scan_options(shared)?
            };
            let tables = load(options, shared)?.tables;
            print(sql.run(&tables).context("the query failed")?, shared.format())?;
            release(tables);
        }
    }
    Ok(Verdict::Passed)
}

fn sql_of(query: &str) -> Result<String> {
    if Path::new(query).is_file() {
        return read_user_text(Path::new(query)).with_context(|| query.to_owned());
    }
    if let Some(named) = Query::named(query) {
        return Ok(named.sql.to_owned());
    }
    let is_sql = query.trim().contains(char::is_whitespace);
    ensure!(is_sql, "no query is named `{query}`, and there is no such file. See `shortfall query --list`.");
    Ok(query.to_owned())
}

fn print(answer: Rows, format: Format) -> Result<()> {
    match format {
        Format::Markdown => print_raw(&render::markdown::table(&grid(&answer))),
        Format::Json => print_json(&objects(&answer)),
        Format::Csv => {
            let names: Vec<&str> = answer.columns.iter().map(String::as_str).collect();
            print_csv(&csv::to_string(&names, answer.rows)?)
        }
        // An answer is data, so each row keeps to one line.
        _ => print_styled(&render::terminal::table(&grid(&answer), None)),
    }
}
