//! The proof that a file is a page as this program wrote it: a last line with a hash of its name and its content.
//!
//! A copy under another name does not match its seal, and nor does a page that someone has edited.

use xxhash_rust::xxh3::xxh3_64;

/// The last words of every page. They mark a file as a report, but a user's copy has them too.
pub const SIGNATURE: &str =
    "Made by shortfall from Claude Code's transcripts. It holds headings and figures, and no conversation text.";
/// A comment in HTML and in Markdown.
const OPENING: &str = "\n<!-- shortfall seal ";
const ORIGIN_OPENING: &str = "\n<!-- shortfall origin ";

/// What a page was made from. It is recorded in a comment before the seal.
#[derive(Eq, Ord, PartialEq, PartialOrd)]
pub struct Origin {
    pub roots_hash: String,
    pub is_redacted: bool,
}

impl Origin {
    pub fn append_to(&self, content: &str) -> String {
        let flag = if self.is_redacted { " redacted" } else { "" };
        format!("{content}{ORIGIN_OPENING}{}{flag} -->", self.roots_hash)
    }

    pub fn parse(page: &str) -> Option<Self> {
        let (_, after_signature) = page.rsplit_once(SIGNATURE)?;
        let (_, comment) = after_signature.split_once(ORIGIN_OPENING)?;
        let mut words = comment.split(' ');
        let roots_hash = words.next()?.to_owned();
        Some(Self { roots_hash, is_redacted: words.next() == Some("redacted") })
    }
}

pub fn sealed(name: &str, content: &str) -> String {
    format!("{content}{OPENING}{:016x} -->\n", xxh3_64(format!("{name}\n{content}").as_bytes()))
}

pub fn has_seal(file: &str) -> bool {
    file.contains(OPENING)
}

pub fn is_intact(name: &str, file: &str) -> bool {
    // Git may have changed the line ends.
    let file = file.replace("\r\n", "\n");
    file.rsplit_once(OPENING).is_some_and(|(content, _)| sealed(name, content) == file)
}

/// Whether a file ends as a page of the first release did, which wrote no seals.
pub fn is_unsealed_page(file: &str) -> bool {
    let after_signature = file.rsplit_once(SIGNATURE).map(|(_, after)| after.split_whitespace().collect::<String>());
    matches!(after_signature.as_deref(), Some("" | "</p></body></html>"))
}
