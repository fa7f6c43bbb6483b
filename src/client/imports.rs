//! The `@path` imports in a `CLAUDE.md`, and the limits within which the client follows them.

use crate::text::lines::newlines;
use crate::text::words::is_listed;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeWithOffset};
use regex::Regex;
use std::path::Path;
use std::sync::LazyLock;

/// A file that is more imports away from its `CLAUDE.md` is skipped.
pub const MOST_HOPS: usize = 4;
pub const LARGEST_FILE_BYTES: u64 = 4 << 20;
/// What newer releases take off the end of a path.
pub const PUNCTUATION: [char; 9] = ['.', ',', ':', ';', '!', '?', ')', ']', '}'];
/// In bytes. A longer word is data.
const LONGEST_PATH: usize = 400;

/// The endings that 2.1.358 loaded, of about 25,000 that were tried.
const TEXT_ENDINGS: &str = "adoc asciidoc astro bash bat c cc cfg cjs clj cljc cljs cmake cmd conf config cpp cs css \
    csv cts cxx dart diff edn ejs elm env erb erl ex exs f fish for go gql gradle graphql h hbs hpp hrl hs htm html hxx \
    ini java js json jsx kt kts latex less lhs lock log lua make md mjs ml mli mts org patch php pl pm properties proto \
    ps1 pug py pyi pyw r rake rb rs rst sass sbt scala scss sh sql svelte swift tex text toml ts tsx txt vue xml yaml \
    yml zsh";

/// An `@` with what follows it. It may as well be a person's or a package's name.
#[derive(Debug, PartialEq)]
pub struct Mention {
    /// As the client reads it: up to a space that is not escaped, and without a `#fragment`.
    pub path: String,
    /// All that follows the `@` on its line.
    pub rest_of_line: String,
    pub line: u64,
    /// Why the client would not take it for an import.
    pub hindrance: Option<Hindrance>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hindrance {
    /// A bracket or a quote stands before the `@`, or before the path.
    Enclosed,
    InHtml,
    /// The path opens with a letter or a sign that is not ASCII.
    FirstCharacter,
}

/// Those in code, comments and front matter are left out: there an author means no import.
pub fn mentions(markdown: &str) -> Vec<Mention> {
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new("(?s)<!--.*?-->").expect("the pattern is valid"));
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let (mut found, mut is_verbatim) = (Vec::new(), false);
    let (mut line, mut counted_to) = (1, 0);
    for (event, source) in TextMergeWithOffset::new(Parser::new_ext(markdown, options).into_offset_iter()) {
        if source.start > counted_to {
            line += newlines(&markdown[counted_to..source.start]);
            counted_to = source.start;
        }
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) => is_verbatim = true,
            Event::End(TagEnd::CodeBlock | TagEnd::MetadataBlock(_)) => is_verbatim = false,
            Event::Text(text) if !is_verbatim => found.extend(in_line(&text, line, None)),
            Event::Start(Tag::HtmlBlock) => {
                let html = &markdown[source];
                // What stands beside a comment is read as text.
                let hindrance = (!html.trim_start().starts_with("<!--")).then_some(Hindrance::InHtml);
                let line_ends = |comment: &regex::Captures| "\n".repeat(newlines(&comment[0]) as usize);
                for (line, text) in (line..).zip(COMMENT.replace_all(html, line_ends).lines()) {
                    found.extend(in_line(text, line, hindrance));
                }
            }
            _ => {}
        }
    }
    found
}

fn in_line(text: &str, line: u64, hindrance: Option<Hindrance>) -> Vec<Mention> {
    static MENTION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?<before>^|\s|[(\["'“（：])@(?<quote>["']?)(?<path>(?:\\ |[^\s\\])+)"#)
            .expect("the pattern is valid")
    });
    let mention = |found: regex::Captures| {
        let path = found["path"]
            .split('#')
            .next()
            .filter(|path| (1..=LONGEST_PATH).contains(&path.len()))?
            .replace("\\ ", " ");
        let is_enclosed = !found["before"].trim().is_empty() || !found["quote"].is_empty();
        let opens_well = path.starts_with(|c: char| c.is_ascii_alphanumeric() || "._-/~".contains(c));
        Some(Mention {
            path,
            rest_of_line: text[found.name("path")?.start()..].chars().take(LONGEST_PATH).collect(),
            line,
            hindrance: (hindrance.or(is_enclosed.then_some(Hindrance::Enclosed)))
                .or((!opens_well).then_some(Hindrance::FirstCharacter)),
        })
    };
    MENTION.captures_iter(text).filter_map(mention).collect()
}

/// A file without an ending is loaded too.
pub fn has_text_ending(file: &Path) -> bool {
    file.extension().is_none_or(|ending| is_listed(TEXT_ENDINGS, &ending.to_string_lossy().to_lowercase()))
}
