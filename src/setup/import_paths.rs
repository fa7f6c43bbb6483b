//! Which file an `@path` was meant to import, and why the client would skip it.

use super::places::with_home;
use crate::client::imports::{Hindrance, Mention, PUNCTUATION};
use crate::client::release::Release;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    TooDeep,
    /// It lies outside the folder that the session starts in, and the user has not approved of that.
    Outside,
    TooLarge(u64),
    NotText,
    Folder,
    Missing,
    /// This stands behind the path, and is read as a part of it.
    TextBehind(String),
    UnescapedSpace,
    Hindered(Hindrance),
}

pub struct Target {
    pub file: PathBuf,
    /// What keeps the client from finding it, as the import is written.
    pub mistake: Option<Reason>,
}

/// `folder` holds the importing file.
pub fn resolve(folder: &Path, path: &str) -> PathBuf {
    folder.join(with_home(path)).components().collect()
}

/// `None` if the mention means no file.
pub fn target_of(mention: &Mention, folder: &Path, release: Release) -> Option<Target> {
    let (path, line) = (mention.path.as_str(), mention.rest_of_line.as_str());
    let hindrance = mention.hindrance.map(Reason::Hindered);
    let is_file = |path: &str| resolve(folder, path).is_file();
    let target = |path: &str, mistake| Some(Target { file: resolve(folder, path), mistake });
    if is_file(path) {
        return target(path, hindrance);
    }

    // A shorter path may have been meant, though `@Makefile.old` does not mean `Makefile`.
    let is_an_ending = |rest: &str| rest.strip_prefix('.').is_some_and(|it| it.starts_with(char::is_alphanumeric));
    let mut splits = possible_ends(path).map(|at| path.split_at(at));
    if let Some((shorter, rest)) = splits.find(|(shorter, rest)| !is_an_ending(rest) && is_file(shorter)) {
        let is_trimmed = release >= Release::TRIMS_IMPORTS && rest.trim_end_matches(PUNCTUATION).is_empty();
        return target(shorter, hindrance.or((!is_trimmed).then(|| Reason::TextBehind(rest.to_owned()))));
    }

    // Or a longer one, with a space in it.
    let ends = [line.len()].into_iter().chain(possible_ends(line)).filter(|at| *at > path.len());
    if let Some(longer) = ends.map(|at| &line[..at]).find(|longer| is_file(longer)) {
        return target(longer, Some(Reason::UnescapedSpace));
    }

    let path = path.trim_end_matches(PUNCTUATION);
    if hindrance.is_some() {
        None
    } else if resolve(folder, path).is_dir() {
        // A bare word, such as `@types`, names a folder only by chance.
        target(path, Some(Reason::Folder)).filter(|_| path.trim_start_matches('/').contains('/'))
    } else {
        target(path, Some(Reason::Missing)).filter(|_| is_shared_document(path))
    }
}

/// The bytes at which a path in `text` could end, from the last.
fn possible_ends(text: &str) -> impl Iterator<Item = usize> {
    text.rmatch_indices(|c: char| !c.is_ascii_alphanumeric() && !"/_-".contains(c)).map(|(at, _)| at)
}

/// Whether a path that leads nowhere is a mistake. A package's or a person's name is none, and neither is a personal
/// file that only some of a team have.
fn is_shared_document(path: &str) -> bool {
    let is_document = [".md", ".txt"].iter().any(|ending| path.ends_with(ending)) || path.starts_with("./");
    is_document && !path.starts_with(['~', '/']) && !path.contains("local") && !path.contains(['*', '{', '<', '$'])
}
