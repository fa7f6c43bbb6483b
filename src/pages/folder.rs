//! Writes the pages to their directory, and decides which pages of earlier runs are removed.

use super::index_links;
use super::seal::{self, Origin, SIGNATURE};
use crate::system::files::read_document;
use crate::system::ownership::{build_source_id, compute_checksum, read_existing_output, rename_edited_file};
use crate::system::temporary::clear_leftovers;
use crate::system::whole_file::WholeFile;
use anyhow::{Context, Result, ensure};
use foldhash::HashSet;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

pub const INDEX: &str = "index.html";

pub struct PageFile {
    pub name: String,
    pub content: String,
}

/// The options of the run that decide which earlier pages it supersedes.
pub struct ReportScope<'a> {
    /// The `--root` paths. Empty for the default roots.
    pub roots: &'a [PathBuf],
    pub is_filtered: bool,
    pub is_redacted: bool,
}

/// The files in the output directory that look like pages, and that this run does not write.
#[derive(Default)]
struct OtherPages {
    /// The names of the pages that this program wrote, with their origins. Earlier releases recorded none.
    generated: Vec<(String, Option<Origin>)>,
    user_copies: Vec<PathBuf>,
}

/// Writes `pages`, and removes the earlier pages that they supersede. Returns the user's copies of pages.
pub fn write(output_directory: &Path, pages: &[PageFile], scope: &ReportScope) -> Result<Vec<PathBuf>> {
    let edited_paths = find_edited_pages(output_directory, pages)?;
    fs::create_dir_all(output_directory).with_context(|| output_directory.display().to_string())?;
    let origin = Origin { roots_hash: hash_roots(scope.roots, output_directory)?, is_redacted: scope.is_redacted };
    clear_leftovers(output_directory);
    for path in edited_paths {
        rename_edited_file(&path)?;
    }
    // The old pages go first. If a redacted run is then interrupted, no unlisted page is left to be shared.
    let other_pages = find_other_pages(output_directory, pages)?;
    let mut kept_names = Vec::new();
    for (name, earlier_origin) in other_pages.generated {
        if is_first_releases_temporary(&name) || is_superseded(earlier_origin, &origin, scope.is_filtered) {
            let path = output_directory.join(name);
            fs::remove_file(&path).with_context(|| path.display().to_string())?;
        } else {
            kept_names.push(name);
        }
    }
    let file = WholeFile { is_disposable: true, ..WholeFile::default() };
    for PageFile { name, content } in pages {
        let content = if name == INDEX { &index_links::add_links(content, &kept_names) } else { content };
        let sealed_page = seal::sealed(name, &origin.append_to(content));
        let path = output_directory.join(name);
        file.write_one_of_many(&path, |out| out.write_all(sealed_page.as_bytes()))
            .with_context(|| path.display().to_string())?;
    }
    Ok(other_pages.user_copies)
}

/// Whether a run of `origin` removes a page of `earlier_origin` that it does not write again.
fn is_superseded(earlier_origin: Option<Origin>, origin: &Origin, is_filtered: bool) -> bool {
    let Some(earlier_origin) = earlier_origin else {
        // A page of an earlier release may hold secrets that this release hides.
        return origin.is_redacted || !is_filtered;
    };
    if origin.is_redacted && !earlier_origin.is_redacted {
        return true;
    }
    // Only a run that read all of the same transcripts knows that the page's project is gone.
    !is_filtered && earlier_origin.roots_hash == origin.roots_hash
}

fn hash_roots(roots: &[PathBuf], output_directory: &Path) -> Result<String> {
    let source_ids: BTreeSet<String> =
        roots.iter().map(|root| build_source_id(root, output_directory)).collect::<Result<_>>()?;
    Ok(compute_checksum(&Vec::from_iter(source_ids).join("\n")))
}

/// Returns the existing `pages` that the user edited. A file with a page's name that is no page is an error.
fn find_edited_pages(output_directory: &Path, pages: &[PageFile]) -> Result<Vec<PathBuf>> {
    let mut edited_paths = Vec::new();
    for PageFile { name, .. } in pages {
        let path = output_directory.join(name);
        let Some(text) = read_existing_output(&path)? else { continue };
        let is_page = text.contains(SIGNATURE);
        ensure!(is_page, "{} is not a report, and would be replaced. Choose another --out.", path.display());
        if !seal::is_intact(name, &text) && !seal::is_unsealed_page(&text) {
            edited_paths.push(path);
        }
    }
    Ok(edited_paths)
}

fn find_other_pages(output_directory: &Path, pages: &[PageFile]) -> Result<OtherPages> {
    let to_be_replaced: HashSet<&str> = pages.iter().map(|page| page.name.as_str()).collect();
    let index = read_document(&output_directory.join(INDEX)).unwrap_or_default();
    let mut other_pages = OtherPages::default();
    for entry in fs::read_dir(output_directory).with_context(|| output_directory.display().to_string())?.flatten() {
        let path = entry.path();
        let name = entry.file_name().to_string_lossy().into_owned();
        let may_be_a_page = name.ends_with(".html") || name.ends_with(".md") || is_first_releases_temporary(&name);
        if !may_be_a_page || to_be_replaced.contains(name.as_str()) {
            continue;
        }
        let Ok(text) = read_document(&path) else { continue };
        if !path.is_symlink() && is_ours(&name, &text, &index) {
            other_pages.generated.push((name, Origin::parse(&text)));
        } else if text.contains(SIGNATURE) {
            other_pages.user_copies.push(path);
        }
    }
    other_pages.generated.sort();
    other_pages.user_copies.sort();
    Ok(other_pages)
}

fn is_ours(name: &str, text: &str, index: &str) -> bool {
    if is_first_releases_temporary(name) {
        let opens_as_page = text.starts_with("# shortfall: ") || text.contains("<title>shortfall: ");
        return opens_as_page && !seal::has_seal(text);
    }
    if !seal::is_unsealed_page(text) {
        return seal::is_intact(name, text);
    }
    // The first release wrote no seals, but its index links to each page, and so does that of a run that kept the page.
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let is_in_unsealed_index = seal::is_unsealed_page(index) && index.contains(&format!("<a href=\"{stem}.html\">"));
    is_in_unsealed_index || index_links::has_link(index, stem)
}

/// What the first release wrote a page to before it renamed it, and left there if it was interrupted.
fn is_first_releases_temporary(name: &str) -> bool {
    let random = name.strip_prefix(".shortfall-").unwrap_or_default();
    random.len() == 6 && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
}
