//! The reports: an index, and a page for each project in HTML and in Markdown.
//!
//! `page` puts a page's sections in order: the `first_screen` with its `tiles`, the `parts` of the bill, the `opening` context, the
//! `findings`, the `senders`, and the other `tables`. They and the `charts` are made from figures that are already worked
//! out, and `rows` keeps their lists short.

mod charts;
mod findings;
mod first_screen;
mod opening;
mod page;
mod parts;
mod rows;
mod senders;
mod tables;
mod tiles;

use super::render::code_spans::CodeSpans;
use super::render::{html, markdown};
use crate::model::Text;
use crate::pages::{INDEX, Page, PageFile, Site, file_stem};
use crate::reconcile::Reconciliation;
use rayon::prelude::*;

/// A `bill` is not divided by project, so only the index has it.
pub fn files(site: &Site, bill: Option<&Reconciliation>) -> Vec<PageFile> {
    let code = CodeSpans::new(site.texts_with_a_backtick.iter().map(|text| &**text));
    let of_project = |(project, contents): (&Option<Text>, &Page)| {
        let (title, stem) = (format!("shortfall: {}", site.names.get(project.as_ref())), file_stem(project.as_ref()));
        let document = page::project(site, contents);
        [
            PageFile { name: format!("{stem}.html"), content: html::render(&title, &document, &code) },
            PageFile { name: format!("{stem}.md"), content: markdown::page(&title, &document, &code) },
        ]
    };
    let mut files: Vec<_> = site.projects.par_iter().flat_map_iter(of_project).collect();
    files.push(PageFile {
        name: INDEX.to_owned(),
        content: html::render("shortfall: all projects", &page::index(site, bill), &code),
    });
    files
}
