//! Model names, in the spellings that transcripts hold.

use super::release::Release;
use crate::text::tokens::Vocabulary;
use crate::text::words::is_listed;
use regex::Regex;
use std::sync::LazyLock;

/// The client's own stand-in replies, which no API served.
pub const SYNTHETIC: &str = "<synthetic>";

/// `claude-opus-4-8` for `claude-opus-4.8`, `us.anthropic.claude-opus-4-8-20260101-v1:0` or
/// `claude-4-8-opus`. Other makers' models only lose their capitals.
pub fn canonical(model: &str) -> String {
    match family_and_version(model) {
        Some((family, (major, 0))) => format!("claude-{family}-{major}"),
        Some((family, (major, minor))) => format!("claude-{family}-{major}-{minor}"),
        None => model.to_lowercase(),
    }
}

/// The words that the makers' own names for their models are made of, besides versions and dates.
const PUBLIC_WORDS: &str = "claude opus sonnet haiku fable mythos anthropic us eu apac global unknown latest preview \
    gpt oss codex openai gemini gemma google glm kimi qwen deepseek minimax grok mistral devstral llama \
    pro max mini nano flash lite air plus turbo fast chat code coder instruct reasoner thinking";

/// The model's name, with nothing that could tell whose account served it. `None` if no such name is known.
pub fn public_name(model: &str) -> Option<String> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        // A version such as `4`, `v1`, `4o` or `120b`, or a date.
        Regex::new("^(?:[a-z]?[0-9]{1,3}[a-z]?|20[2-3][0-9][01][0-9][0-3][0-9])?$").expect("the pattern is valid")
    });
    let is_public_word = |word: &str| {
        let without_version = word.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_public_word = is_listed(PUBLIC_WORDS, without_version);
        NUMBER.is_match(word) || (is_public_word && word.len() <= without_version.len() + 1)
    };
    let is_public = |name: &String| name.to_lowercase().split(['-', '.', '/', ':', '@', '[', ']']).all(is_public_word);
    [model.to_owned(), canonical(model)].into_iter().find(is_public)
}

pub fn vocabulary(model: &str) -> Option<Vocabulary> {
    let (_, version) = family_and_version(model)?;
    Some(if version >= (4, 7) { Vocabulary::Newer } else { Vocabulary::Older })
}

/// The budget of the skill listing with the model that a `model` setting names: a hundredth of its window, at four units
/// a token in the older vocabulary and three in the newer. `None` for the release's default model.
pub fn listing_budget(model: &str, release: Release) -> Option<u64> {
    let model = model.trim().to_lowercase();
    let name = model.trim_end_matches("[1m]");
    let has_older_vocabulary = match name {
        "" | "default" => return None,
        "haiku" => release < Release::NEWER_HAIKU,
        "sonnet" | "opusplan" => release < Release::NEWER_SONNET,
        _ => vocabulary(name) == Some(Vocabulary::Older),
    };
    let has_large_window = name != model || (!has_older_vocabulary && release >= Release::LARGE_WINDOWS);
    let window_tokens = if has_large_window { 1_000_000 } else { 200_000 };
    Some(window_tokens / 100 * if has_older_vocabulary { 4 } else { 3 })
}

/// Bedrock's id for a region's own endpoint opens with that region. From the 4.5 models on, that costs more.
pub fn has_regional_price(model: &str) -> bool {
    // This is asked for every request, and few names have a dot.
    let in_the_cloud = model.contains('.').then(|| model.split_once(".anthropic.")).flatten();
    let region = in_the_cloud.and_then(|(before, _)| before.rsplit('/').next());
    region.is_some_and(|region| region != "global")
        && family_and_version(model).is_some_and(|(_, version)| version >= (4, 5))
}

fn family_and_version(model: &str) -> Option<(String, (u8, u8))> {
    let model = model.to_lowercase();
    let name = model.split_once("claude-")?.1.split(['[', '@', ':']).next()?;
    let words = || name.split(['-', '.']);
    let family = words().find(|word| word.starts_with(char::is_alphabetic))?;
    // A date is too long to be part of a version.
    let mut numbers = words().filter(|word| word.len() <= 2).filter_map(|word| word.parse().ok());
    Some((family.to_owned(), (numbers.next()?, numbers.next().unwrap_or(0))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_name_holds_no_account() {
        for model in ["claude-opus-4-1-20250805", "us.anthropic.claude-opus-4-8-v1:0", "claude-fable-5[1m]", "GLM-4.6"]
        {
            assert_eq!(public_name(model).as_deref(), Some(model));
        }
        for (model, name) in [
            (
                "arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.anthropic.claude-opus-4-8-v1:0",
                Some("claude-opus-4-8"),
            ),
            (
                "projects/acme-prod/locations/global/publishers/anthropic/models/claude-sonnet-5",
                Some("claude-sonnet-5"),
            ),
            ("claude-opus-4-8-123456789012", Some("claude-opus-4-8")),
            ("arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1b2c3", None),
            ("claude-acme-4", None),
            ("ft:gpt-4o:acme", None),
        ] {
            assert_eq!(public_name(model).as_deref(), name, "{model}");
        }
    }

    #[test]
    fn spellings_of_one_model_agree() {
        for (spelling, name) in [
            ("claude-opus-4.8", "claude-opus-4-8"),
            ("claude-sonnet-4-20250514", "claude-sonnet-4"),
            ("claude-3-5-haiku-20241022", "claude-haiku-3-5"),
            ("us.anthropic.claude-opus-4-1-20250805-v1:0", "claude-opus-4-1"),
            ("claude-fable-5[1m]", "claude-fable-5"),
            ("GLM-4.6", "glm-4.6"),
        ] {
            assert_eq!(canonical(spelling), name);
        }
        let vocabularies = ["claude-opus-4-6", "claude-opus-4-7", "claude-sonnet-5", "glm-4.7"].map(vocabulary);
        assert_eq!(vocabularies, [Some(Vocabulary::Older), Some(Vocabulary::Newer), Some(Vocabulary::Newer), None]);
    }
}
