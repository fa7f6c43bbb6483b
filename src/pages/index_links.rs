//! The index's links to the pages that a run keeps from earlier runs.

use super::seal::SIGNATURE;
use maud::html;

/// Returns `index` with a link to each HTML page in `kept_names`, inserted before its closing paragraph.
pub fn add_links(index: &str, kept_names: &[String]) -> String {
    let stems: Vec<&str> = kept_names.iter().filter_map(|name| name.strip_suffix(".html")).collect();
    if stems.is_empty() {
        return index.to_owned();
    }
    let section = html! {
        h2 { "Pages of earlier runs" }
        p { "The figures above do not include these projects." }
        ul { @for stem in stems { li { a href={ (stem) ".html" } { (stem) } } } }
    };
    let signature_offset = index.rfind(SIGNATURE).unwrap_or(index.len());
    let paragraph_offset = index[..signature_offset].rfind("<p").unwrap_or(signature_offset);
    format!("{}{}\n{}", &index[..paragraph_offset], section.into_string(), &index[paragraph_offset..])
}

/// Whether [`add_links`] linked `index` to the page `stem`.
pub fn has_link(index: &str, stem: &str) -> bool {
    index.contains(&format!("<li><a href=\"{stem}.html\">"))
}
