//! A skill's file, and the listing that the client makes of all skills.

use super::release::Release;
use crate::text::lines;
use crate::text::units::{prefix, units};
use crate::text::yaml;
use memchr::memchr_iter;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

/// One skill in a listing.
#[derive(Debug, PartialEq)]
pub struct Listed<'a> {
    pub name: &'a str,
    /// `None` when the skill is listed by name alone.
    pub description: Option<&'a str>,
}

/// The entries of a listing that ends with a footer, in which the client says that it shortened descriptions.
/// `None` for a listing without a footer.
pub fn strip_footer(listing: &str, release: Release) -> Option<&str> {
    let (entries, last_paragraph) = listing.rsplit_once("\n\n")?;
    let has_known_wording = last_paragraph.starts_with("This list is shortened");
    // In older releases a description can have paragraphs. In newer ones it is one line, so the wording may change.
    let has_footer_shape = release >= Release::ADDS_LISTING_FOOTER
        && entries.lines().any(|line| line.ends_with('…'))
        && !last_paragraph.lines().any(|line| line.starts_with("- "));
    (has_known_wording || has_footer_shape).then_some(entries)
}

/// How much of the listing's budget `text` uses. In terminal columns, a CJK character counts as two.
pub fn measure_listed_text(text: &str, release: Release) -> u64 {
    if release >= Release::LISTS_BY_COLUMNS { text.width() as u64 } else { units(text) }
}

/// Splits a listing into skills. A description can hold lines that look like entries, so
/// `names` decides where the record has it, and else the look of the name.
pub fn parse_listing<'a>(listing: &'a str, names: &[impl AsRef<str>]) -> Vec<Listed<'a>> {
    let mut starts: Vec<(usize, &str, Option<usize>)> = Vec::new();
    let mut at = 0;
    for line in lines::with_ends(listing) {
        if let Some(entry) = line.strip_prefix("- ") {
            let entry = entry.trim_end_matches(['\r', '\n']);
            let colon = memchr_iter(b':', entry.as_bytes()).find(|colon| entry[colon + 1..].starts_with(' '));
            let (heading, description_at) = colon.map_or((entry, None), |end| (&entry[..end], Some(at + end + 4)));
            // Newer releases add a differing display name in brackets.
            let name = heading
                .strip_suffix(')')
                .and_then(|heading| heading.split_once(" ("))
                .map_or(heading, |(name, _)| name);
            let is_skill = match names.get(starts.len()) {
                _ if names.is_empty() => {
                    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_:./".contains(c))
                }
                Some(next) if next.as_ref() == name => true,
                _ => {
                    names.iter().any(|known| known.as_ref() == name) && starts.iter().all(|(_, seen, _)| *seen != name)
                }
            };
            if is_skill {
                starts.push((at, name, description_at));
            }
        }
        at += line.len();
    }
    let ends = starts.iter().skip(1).map(|(start, ..)| start - 1).chain([listing.len()]);
    let listed = |(&(_, name, from), end): (&(usize, &'a str, Option<usize>), usize)| Listed {
        name,
        description: from.map(|from| &listing[from..end]),
    };
    starts.iter().zip(ends).map(listed).collect()
}

/// The description as newer releases list it: on one line, with `<` and `>` escaped.
pub fn as_newer_releases_list(description: &str) -> String {
    let lines: Vec<&str> = description.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.join(" ").replace('<', "&lt;").replace('>', "&gt;")
}

/// What a `SKILL.md` or a command file puts in the listing.
#[derive(Debug, Default, PartialEq)]
pub struct SkillFile {
    /// `description`, joined to `when_to_use`.
    pub description: String,
    pub is_listed: bool,
    /// The description that the author wrote, where the client cannot read it and lists the body's first line instead.
    pub unread_description: Option<String>,
    /// That first line.
    pub title: String,
    /// Older releases do not read its front matter: their second try fails on CRLF.
    pub needs_newer_release: bool,
    /// The hooks that run while it is in use, as the settings would give them.
    pub hooks: Value,
}

impl SkillFile {
    pub fn parse(file: &str) -> Self {
        let (has_crlf, file) = (file.contains("\r\n"), file.replace("\r\n", "\n"));
        let split = file.strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
        let (front_matter, body) = split.unwrap_or(("", &file));
        let strict = yaml::parse(front_matter);
        let needs_newer_release = has_crlf && strict.is_none();
        let fields = strict.or_else(|| yaml::parse(&with_values_quoted(front_matter))).unwrap_or_default();
        let field = |name: &str| fields[name].as_str().map(str::trim).filter(|value| !value.is_empty());
        let is_on = |name: &str| fields[name] == true || field(name) == Some("true");
        let first_line = body.lines().map(|line| line.trim_start_matches('#').trim()).find(|line| !line.is_empty());
        let title = prefix(first_line.unwrap_or_default(), 100);
        let parts: Vec<&str> =
            [field("description").unwrap_or(title)].into_iter().chain(field("when_to_use")).collect();
        Self {
            description: parts.join(" - "),
            is_listed: !is_on("disable-model-invocation"),
            unread_description: field("description").is_none().then(|| written_description(&file)).flatten(),
            title: title.to_owned(),
            needs_newer_release,
            hooks: fields["hooks"].clone(),
        }
    }
}

/// The client's second try at front matter that is not valid YAML: it quotes each one-line value with a special sign.
fn with_values_quoted(front_matter: &str) -> String {
    let quoted = |line: &str| {
        let (key, value) = line.split_once(": ").map(|(key, value)| (key, value.trim()))?;
        let is_key = key.chars().all(|c| c.is_ascii_alphabetic() || matches!(c, '_' | '-'));
        // The client reads JSON's escape for a surrogate pair, such as `\ud83d\ude00`, and our YAML parser does not.
        if let Ok(text) = serde_json::from_str::<String>(value) {
            return Some(format!("{key}: {}", Value::from(text)));
        }
        let is_quoted = ['"', '\''].iter().any(|quote| value.starts_with(*quote) && value.ends_with(*quote));
        let is_special = value.contains(": ") || value.contains(|c| "{}[]*&#!|>%@`".contains(c));
        (is_key && is_special && !is_quoted).then(|| format!("{key}: {}", Value::from(value)))
    };
    front_matter.lines().map(|line| quoted(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}

/// What follows `description:` near the top of a file, with the indented lines below it, read without YAML's rules.
fn written_description(file: &str) -> Option<String> {
    let front_matter =
        file.trim_start().strip_prefix("---")?.lines().skip(1).take_while(|line| !line.starts_with("---"));
    let mut lines = front_matter.skip_while(|line| !line.starts_with("description:"));
    let first = lines.next()?.strip_prefix("description:")?.trim_start().trim_start_matches(['|', '>', '-']);
    let parts = [first].into_iter().chain(lines.take_while(|line| line.starts_with(' '))).map(str::trim);
    let written = parts.collect::<Vec<_>>().join(" ");
    Some(written.trim_matches([' ', '"', '\'']).to_owned()).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_settle_a_description_that_looks_like_an_entry() {
        let listing = "- a (Other): one\n- two: three\n- p:b\n- c: four";
        let listed: Vec<_> =
            parse_listing(listing, &["a", "p:b", "c"]).iter().map(|s| (s.name, s.description)).collect();
        assert_eq!(listed, [("a", Some("one\n- two: three")), ("p:b", None), ("c", Some("four"))]);
    }

    /// The expected values were read from the client's listing.
    #[test]
    fn front_matter_that_is_not_yaml_gives_the_title() {
        for (front_matter, is_read) in [
            ("description: Rule. Use when: asked", true),
            ("description: *Rule* bold", true),
            ("description: Rule\nargument-hint: [a] [b]", true),
            ("description: Rule. Use when: asked\n  to check. Covers: tone.", false),
            ("description: \"Rule\nname: c", false),
            ("description: [Rule]", false),
            ("description: Rule\nnot a pair", false),
            ("description: 'Rule's thing'", false),
            ("description: Rule\nmeta:\n  a: b: c", false),
        ] {
            let skill = SkillFile::parse(&format!("---\n{front_matter}\n---\n# Title\n"));
            assert_eq!(skill.description != "Title", is_read, "{front_matter}");
            assert_eq!(skill.unread_description.is_some_and(|text| text.contains("Rule")), !is_read, "{front_matter}");
        }
    }

    #[test]
    fn reads_front_matter_as_people_write_it() {
        for (file, description) in [
            ("---\r\ndescription: >\r\n  one\r\n  two\r\ntools: [a]\r\nwhen_to_use: \"x\"\r\n---\r\n", "one two - x"),
            ("---\ndescription: use when: [asked\n---\n", "use when: [asked"),
            ("---\ndescription: \"Ship \\ud83d\\ude00\"\n---\n", "Ship 😀"),
            ("# Title\nbody", "Title"),
        ] {
            assert_eq!(SkillFile::parse(file).description, description);
        }
        assert!(!SkillFile::parse("---\ndisable-model-invocation: true\n---\nx").is_listed);
    }
}
