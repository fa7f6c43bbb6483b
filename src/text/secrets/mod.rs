//! Masks the tokens, keys and passwords in a shell command.
//!
//! A secret is known by the name that it is given (`TOKEN=…`, `--api-key …`), by its place (a URL's password), or by its
//! look (`ghp_…`, or long and random). `patterns` has the places, and `names` judges a name. A reference such as `$TOKEN`
//! is no secret, and stays.

mod names;
mod patterns;

use names::names_a_secret;
use regex::Regex;
use std::sync::LazyLock;

pub const MASK: &str = "***";
const SHORTEST_RANDOM_WORD: usize = 24;

/// `command` with `***` for each secret. Masking it again changes nothing, since a stored name is masked when it is read.
pub fn mask(command: &str) -> String {
    let mut masked = command.to_owned();
    // A mask can take away a quote or a separator, and so lay another secret open.
    loop {
        let next = mask_once(&masked);
        if next == masked {
            return masked;
        }
        masked = next;
    }
}

/// Such a command may stand for several that differ only in what was masked.
pub fn is_masked(command: &str) -> bool {
    command.contains(MASK)
}

fn mask_once(command: &str) -> String {
    let mut masked = command.to_owned();
    for pattern in patterns::worth_trying(command) {
        mask_values(&mut masked, pattern);
    }
    mask_random_words(&masked)
}

fn mask_values(command: &mut String, pattern: &Regex) {
    let mut from = 0;
    while let Some(found) = pattern.captures_at(command, from) {
        let value = found.name("value").expect("each pattern captures a value");
        let (quote, unquoted) = without_quotes(value.as_str());
        let name = found.name("name");
        // A shell expands nothing inside single quotes.
        let is_literal = !unquoted.is_empty() && (quote == "'" || !is_reference_or_flag(unquoted));
        if is_literal && name.is_none_or(|name| is_secret(name.as_str(), unquoted)) {
            let start = value.start() + quote.len();
            command.replace_range(start..start + unquoted.len(), MASK);
            from = start + MASK.len();
        } else {
            // A harmless value can hold a secret of its own, as in `URL=https://host?token=…`.
            from = name.map_or(value.start(), |name| name.end());
        }
    }
}

/// The quote around a word, and what is inside it.
fn without_quotes(word: &str) -> (&str, &str) {
    let inside = |quote: &'static str| Some((quote, word.strip_prefix(quote)?.strip_suffix(quote)?));
    ["\\\"", "\"", "'"].into_iter().find_map(inside).unwrap_or(("", word))
}

fn is_secret(name: &str, value: &str) -> bool {
    // In `--key rules` or `sort --key 2`, a key only picks something out.
    let is_plain_word = value.len() <= 12 && value.bytes().all(|byte| byte.is_ascii_lowercase());
    let only_picks = name.eq_ignore_ascii_case("key") && (is_plain_word || value.parse::<u8>().is_ok());
    names_a_secret(name) && !only_picks
}

/// A variable, a command's output, or the next flag.
fn is_reference_or_flag(value: &str) -> bool {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
        let variable = r"\$(?:env:)?[A-Z_][A-Z0-9_]*|\$[a-z_]+|\$[0-9]|\$\{[A-Za-z0-9_.]+(?::-|:-\*\*\*)?\}|%[A-Z_]+%";
        Regex::new(&format!(r"^(?:{variable}|--?[a-z][a-z-]*)$|^\$\(|^`")).expect("the pattern is valid")
    });
    REFERENCE.is_match(value)
}

/// Long runs of letters and digits. One in a file's path, such as a commit's hash in a plugin's folder, stays.
fn mask_random_words(command: &str) -> String {
    let is_separator = |letter: char| !letter.is_ascii_alphanumeric();
    let mut masked = String::new();
    for piece in command.split_inclusive(is_separator) {
        let run = piece.trim_end_matches(is_separator);
        let digits = run.bytes().filter(u8::is_ascii_digit).count();
        let looks_random = run.len() >= SHORTEST_RANDOM_WORD && (3..run.len()).contains(&digits);
        let is_hidden = looks_random && !ends_inside_a_path(&masked);
        masked += if is_hidden { MASK } else { run };
        masked += &piece[run.len()..];
    }
    masked
}

fn ends_inside_a_path(start_of_command: &str) -> bool {
    let last_word = start_of_command.rsplit([' ', '=', '?']).next().unwrap_or_default();
    last_word.contains(['/', '\\']) && !last_word.contains("://")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each `«…»` marks a secret.
    #[test]
    fn a_secret_is_masked_and_the_rest_stays() {
        let secret = Regex::new("«[^»]*»").unwrap();
        for marked in [
            "NOTES_TOKEN=«made-up» ./digest.sh --api-key «made-up» --short",
            "PGPASSWORD='«two words»' psql -c 'select 1'",
            r#"export apiKey="«a\"b»"; run --password=«x» --client-secret '«y z»'"#,
            "run --db postgres://app:«p@ss/w:rd»@localhost/app",
            "git fetch https://«made-up-long-token»@example.com/a.git",
            "curl -H 'Authorization: Bearer «made-up»' -H \"X-Api-Key: «made up»\" -H 'Accept: text/plain'",
            "curl -H 'Authorization: Basic «bWFkZTp1cA==»' -H 'Cookie: «a=1; b=2»' -u me:«made-up»",
            "curl 'https://example.com/a?page=2&access_token=«made-up»&x=1'",
            "URL=https://example.com/a?key=«made-up» run",
            r#"curl -d '{"user":"me","password": "«made up»"}' -d "{\"token\":\"«made-up»\"}""#,
            r#"sh -c "TOKEN=\"«made up»\" run --token «made-up»""#,
            r#"run "${API_TOKEN:-«made-up»}""#,
            r#"$env:API_KEY = "«made-up»"; ./hook.ps1 -Token «made-up»"#,
            "http example.com X-Auth-Token:«made-up»",
            "mysql -u me -p«made-up» app; sshpass -p «made-up» ssh -p 22 host; redis-cli -a «made-up» ping",
            "curl https://hooks.slack.com/services/«T0/B0/madeup» -d x",
            "./hook.sh «sk-ant-api03-madeupmadeupmadeup» «ghp_madeupmadeupmadeupmadeup»",
            "./hook.sh «9f86d081884c7d659a2feaa0c55ad015» https://example.com/ping/«9f86d081884c7d659a2feaa0c55ad015»",
            "run --token \\\n  «made-up» --password\t«made-up» --header=X-Api-Key:«made-up» KEY=«$'made up'»",
            r#"run "--token" "«made-up»"; python3 -c 'run(["--api-key", "«made-up»"])'"#,
            "redis-cli -u redis://:«123456»@localhost; API_KEYS=«a,b» run",
            "PASSWORD=«$ecret1» run --token «-Xy12» --pass «é漢»",
            "curl -sSu me:«made-up» example.com; curl -u «made-up»: example.com; curl -u «made-up»:«X»",
            "git fetch https://«made-up»:«x-oauth-basic»@example.com/a.git",
            "run --password '«$MADEUP10»' --secret '«$made_up»'",
            r#"TOKEN=«'made'"up"» KEY="«${PREFIX}madeup»" SECRET="«${OTHER:-madeup}»" run"#,
            r#"curl -H 'Authorization: Bearer '"«made-up»" -H "Authorization: Bearer "«made-up»"#,
            r#"curl -d '{"password": «123456789»}'; node -e "send({apiKey: '«made-up»'})""#,
            "./upload.sh «AKIAMADEUPMADEUPMADE» «madeUpMadeUpM/K7MADEU/pMadeUpMadeUpMadeU»",
            "curl https://example.com/ping/«0b5a1c9e-1111-4222-8333-444455556666»",
            "DBPASS=«made-up» run; git config --global github.token «made-up»; setx API_TOKEN «made-up»",
        ] {
            let expected = secret.replace_all(marked, MASK);
            let masked = mask(&marked.replace(['«', '»'], ""));
            assert_eq!(masked, expected);
            assert_eq!(mask(&masked), expected);
        }
    }

    #[test]
    fn a_command_without_a_secret_stays_as_it_is() {
        for command in [
            r#"TOKEN="$TOKEN" KEY=$(pass show key) run --api-key "${API_KEY}" -H "Authorization: Bearer $TOKEN""#,
            "run --max-tokens 500 --token-file ~/.token --no-auth start --author me --keywords a --token --verbose",
            "node ~/.claude/plugins/cache/shop/memo/9f86d081884c7d659a2feaa0c55ad015a3bf4f1b/hooks/start.js",
            "mkdir -p out && ssh -p 22 git@example.com && curl http://localhost:8080/a -d @body.json",
            "bash .claude/hooks/token-counter.sh start; ./check-secrets.sh --all; ./task-list-of-the-whole-team.sh",
            "curl http://localhost:8080/a?to=me@example.com",
            "shortfall fit docs/keys.md --part 1/3",
            "Checking token budget...",
            "npm run auth:status; ./context.sh --key rules | sort --key 2; hook --auth-check start --bypass rules",
        ] {
            assert_eq!(mask(command), command);
        }
    }
}
