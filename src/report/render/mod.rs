//! One renderer for each format.
//!
//! `terminal`, `markdown` and `html` take a document, and `csv` a result's main rows. A document's strings are
//! plain text, so each renderer escapes them for its own format. On a page, `code_spans` finds the code in our sentences.

pub mod code_spans;
pub mod csv;
pub mod html;
pub mod markdown;
pub mod terminal;
