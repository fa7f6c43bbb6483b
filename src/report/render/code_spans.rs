//! Finds the code in a sentence of ours, which stands between backticks.
//!
//! The sentence may quote a user's label or path that has backticks too. Those stay text.

use foldhash::HashSet;

#[derive(Debug, PartialEq)]
pub enum Span<'a> {
    Text(&'a str),
    Code(&'a str),
}

pub struct CodeSpans {
    /// The words that follow a backtick in some user's text.
    users_words: HashSet<String>,
}

impl CodeSpans {
    pub fn new<'a>(users_texts: impl IntoIterator<Item = &'a str>) -> Self {
        let after_backticks = users_texts.into_iter().flat_map(|text| text.split('`').skip(1));
        Self { users_words: after_backticks.map(|rest| first_word(rest).to_owned()).collect() }
    }

    pub fn split<'a>(&self, sentence: &'a str) -> Vec<Span<'a>> {
        let (mut spans, mut done, mut opening) = (Vec::new(), 0, None);
        for (at, _) in sentence.match_indices('`') {
            let (before, after) = (&sentence[..at], &sentence[at + 1..]);
            match opening {
                None if self.opens(before, after) => opening = Some(at),
                Some(from) if after.is_empty() || after.starts_with([' ', '.', ',', ':', ';', ')']) => {
                    spans.extend([Span::Text(&sentence[done..from]), Span::Code(&sentence[from + 1..at])]);
                    (done, opening) = (at + 1, None);
                }
                _ => {}
            }
        }
        spans.push(Span::Text(&sentence[done..]));
        spans
    }

    fn opens(&self, before: &str, after: &str) -> bool {
        let word = first_word(after);
        (before.is_empty() || before.ends_with([' ', '('])) && !word.is_empty() && !self.users_words.contains(word)
    }
}

/// Without the punctuation that a sentence may put after it.
fn first_word(text: &str) -> &str {
    let word = text.split([' ', '`']).next().unwrap_or_default();
    word.trim_end_matches(|c: char| c.is_ascii_punctuation())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code_in<'a>(sentence: &'a str, users_text: &str) -> Vec<&'a str> {
        let spans = CodeSpans::new([users_text]).split(sentence).into_iter();
        spans.filter_map(|span| if let Span::Code(code) = span { Some(code) } else { None }).collect()
    }

    #[test]
    fn only_our_own_backticks_make_code() {
        assert_eq!(code_in("`rescue` is under `[rescue]`, or `--out`.", ""), ["rescue", "[rescue]", "--out"]);
        assert_eq!(code_in("The hook echo `date` failed. Run `fit`.", "echo `date`"), ["fit"]);
        assert_eq!(code_in("The hook a `b, of two. Run `fit`.", "a `b"), ["fit"]);
        assert_eq!(code_in("Restore a`b.sh. Run `chmod +x 'a`b.sh'`.", "sh: a`b.sh: denied"), ["chmod +x 'a`b.sh'"]);
    }
}
