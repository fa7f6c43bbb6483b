//! The places in a command where a secret may stand.

use super::names::may_name_a_secret;
use regex::Regex;
use std::sync::OnceLock;

/// What `{WORD}` stands for: one word of a shell. It is in quotes, escaped ones too, or runs up to the next separator.
const WORD: &str = r#"(?:\\"[^"]*\\"|"(?:\\.|[^"\\])*"|\$?'[^']*'|(?:\$\([^)]*\)|\\[^"]|[^ \t\n"'`;&|<>()\\])+)"#;
/// `{MORE}`: further pieces of that word, as in `'abc'"def"ghi`.
const MORE: &str = r#"(?:"[^" ]+"|'[^' ]+'|[A-Za-z0-9_-]+)*"#;
/// `{SPACE}`: between two words, also across a continued line.
const SPACE: &str = r"(?:[ \t]|\\\r?\n)+";
/// `{REST}`: inside quotes, the rest of the quoted text.
const REST: &str = r#"[^"'\\\n]+"#;
const NAME: &str = "(?<name>[A-Za-z][A-Za-z0-9_.-]*)";

/// It captures the `value`, and the `name` if that has to say so too.
struct Pattern {
    /// A command must hold one of these to match. Most hold none, and compiling every pattern would slow each run.
    signs: &'static [&'static str],
    source: &'static str,
    compiled: OnceLock<Regex>,
}

const fn pattern(signs: &'static [&'static str], source: &'static str) -> Pattern {
    Pattern { signs, source, compiled: OnceLock::new() }
}

static PATTERNS: [Pattern; 23] = [
    // https://token@host, and a key in a user's place, with no real password
    pattern(&["@"], r#"://(?<value>[^ /:@"']{12,})@"#),
    pattern(&["@"], r#"://(?<value>[^ /:@"']+):(?:[Xx]|x-oauth-basic)?@"#),
    pattern(&["curl"], r#" (?:-[A-Za-z]*u *|--user[ =]+)["']?(?<value>[^ :"']+):[Xx]?(?:[ "']|$)"#),
    // https://user:password@host, where the password may itself hold an `@`, and is not a port with a path
    pattern(&["@"], r#"://[^ /:@"']*:(?<value>(?:[^0-9 "']|[0-9]+[^0-9/ "'])[^ "']*|[0-9]+)@[A-Za-z0-9$\[]"#),
    // curl -u user:password
    pattern(
        &["curl", " -u", " -U", "user"],
        r#" (?:-[uU] *|-[A-Za-z]+u +|--(?:proxy-)?user[ =]+)["']?[^ :"']*:(?<value>/?[^/ "'][^ "']*)"#,
    ),
    // A webhook's address is all that it takes to post to it.
    pattern(
        &["hooks.slack", "/webhook", "telegram"],
        r#"(?:hooks\.slack\.com/[a-z]+|/api/webhooks|/webhookb2|api\.telegram\.org)/(?<value>[^ "'\\]+)"#,
    ),
    pattern(&["://"], r#"://[^ "']*/(?<value>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"#),
    // Bearer value
    pattern(
        &["earer", "uthorization"],
        r#"\b(?:[Bb]earer|[Aa]uthorization: *(?:[Bb]asic|[Tt]oken)) +["']{0,2}(?<value>[^ "'\\]+)"#,
    ),
    // "Header: value"
    pattern(&[":"], r#"["']{NAME}: *(?:(?:[Bb]earer|[Bb]asic|[Tt]oken) +["']{0,2})?(?<value>{REST})"#),
    // Header:value, but not a script's name such as auth:status
    pattern(&[":"], r"[ =](?<name>(?:[A-Z]|x-)[A-Za-z0-9_-]*):(?<value>{WORD})"),
    // {"name": "value"}, {name: 'value'}, {"name": 123}
    pattern(&[":"], r#"["']{NAME}\\?["'] *: *\\?["'](?<value>{REST})"#),
    pattern(&[":"], r#"[{,] *{NAME} *: *\\?["'](?<value>{REST})"#),
    pattern(&[":"], r#"["']{NAME}\\?["'] *: *(?<value>[0-9]+)"#),
    // ${NAME:-value}
    pattern(&["${"], r"\$\{{NAME}:?[-=](?<value>[^}]+)"),
    // NAME=value, --name=value, ?name=value, $env:NAME = "value"
    pattern(&["="], r"{NAME}(?:=| += +)(?<value>{WORD}{MORE})"),
    // --name value, "--name", "value"
    pattern(&["-"], r#"(?:^|[ \t\n"'])--?{NAME}(?:["'], *|["']?{SPACE})(?<value>{WORD}{MORE})"#),
    // setx NAME value, git config name value
    pattern(&["set", "config"], r"\b(?:setx?|setenv|config)(?: +--?[a-z]+)* +{NAME} +(?<value>{WORD}{MORE})"),
    // Programs whose password has a flag of one letter.
    pattern(&["mysql", "mariadb"], r"\b(?:mysql|mariadb)[a-z]* (?:[^;&|]* )?-p(?<value>{WORD})"),
    pattern(&["redis-cli"], r"\bredis-cli (?:[^;&|]* )?-a +(?<value>{WORD})"),
    pattern(&["sshpass", "mongo", "login"], r"\b(?:sshpass|mongosh|mongo|login) (?:[^;&|]*? )??-p *(?<value>{WORD})"),
    // Keys that their issuers mark with a prefix.
    pattern(
        &["sk-", "sk_", "rk-", "rk_", "ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-"],
        r"\b(?<value>(?:[sr]k[-_]|gh[opsur]_|github_pat_|glpat-)[A-Za-z0-9_.-]{16,})",
    ),
    pattern(
        &["xox", "xapp-", "npm_", "hf_", "pypi-", "AIza", "AKIA", "ASIA", "eyJ"],
        r"\b(?<value>(?:xox[a-z]-|xapp-|npm_|hf_|pypi-|AIza|A[KS]IA|eyJ)[A-Za-z0-9_.-]{16,})",
    ),
    // The secret half of an AWS key, after the other half.
    pattern(&[" ***"], r#" \*\*\*["']? +["']?(?<value>[A-Za-z0-9+][A-Za-z0-9+/]{39})(?:[ "']|$)"#),
];

/// The patterns that could match `command`.
pub fn worth_trying(command: &str) -> Vec<&'static Regex> {
    let has_secret_name = may_name_a_secret(command);
    let could_match = |pattern: &&Pattern| {
        let needs_a_name = pattern.source.contains("{NAME}") || pattern.source.contains("<name>");
        (has_secret_name || !needs_a_name) && pattern.signs.iter().any(|sign| command.contains(sign))
    };
    PATTERNS.iter().filter(could_match).map(Pattern::regex).collect()
}

impl Pattern {
    fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            let parts = [("{WORD}", WORD), ("{MORE}", MORE), ("{SPACE}", SPACE), ("{REST}", REST), ("{NAME}", NAME)];
            let source = parts.iter().fold(self.source.to_owned(), |source, (name, part)| source.replace(name, part));
            // An ASCII word boundary compiles much faster.
            Regex::new(&source.replace(r"\b", r"(?-u:\b)")).expect("the pattern is valid")
        })
    }
}
