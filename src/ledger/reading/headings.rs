//! What a column's name says about its role.

use crate::ledger::names::{is_among, key, words};
use crate::ledger::options::{Options, Role};
use crate::ledger::sheet::added;
use crate::ledger::unit::Unit;

// In each list the likelier names come first.
const TIMES: &str = "ts timestamp time datetime t at when date day epoch injectedat createdat created loggedat \
                     zeit zeitpunkt datum uhrzeit fecha";
const SESSIONS: &str = "sessionid session sessionuuid sid sess sessid claudesessionid into sessionprefix \
                        conversationid conversation transcriptpath transcript sitzung";
const PROJECTS: &str = "project cwd projectdir projectpath projectroot slug projectslug repo repository workspace \
                        workdir dir directory folder projekt projet proyecto";
const LABELS: &str = "hook hookname label script source item load name what component injector kind category type \
                      event hookevent hookeventname eventname description group quelle posten";

/// Words that may stand beside a unit without changing what is counted.
const QUALIFIERS: &str = "est estimate estimated approx emitted injected inject injection sent booked added loaded \
                          context ctx count n num no of size length len amount in used spent utf8 payload text content";
/// Words that make a figure something other than the size of one text.
const OTHER_FIGURES: &str = "budget limit max min cap threshold remaining left saved savings cumulative running balance \
                             parent per rate price avg average mean window cache id pct percent ratio ms before after";
const PLAIN_AMOUNTS: &str = "amount size length len quantity qty spend spent value count total menge betrag";

/// How well a name fits a role: 0 is best, and `None` is not at all.
pub fn rank(name: &str, role: Role) -> Option<usize> {
    if name.starts_with(added::PREFIX) {
        return None;
    }
    let words = words(name);
    let has = |list: &str| words.iter().any(|word| is_among(word, list));
    let listed = |list: &str| {
        let place = |name: &str| list.split_ascii_whitespace().position(|listed| listed == name);
        place(&words.concat()).or_else(|| Some(100 + place(&key(name.rsplit_once('.')?.1))?))
    };
    let loosely = |fits: bool| (fits && !has("parent count num n total")).then_some(200);
    match role {
        Role::Time => listed(TIMES).or_else(|| loosely(has("time timestamp date datetime ts at epoch utc"))),
        Role::Session => listed(SESSIONS)
            .or_else(|| loosely(has("session") && has("id uuid key short") && !has("from prev previous source"))),
        Role::Project => listed(PROJECTS).or_else(|| loosely(has("project repo cwd") && unit_in(name).is_none())),
        Role::Label => listed(LABELS).or_else(|| loosely(has("hook label source") && has("name id script command"))),
        Role::Unit => listed("unit units uom einheit"),
        Role::Cost => (unit_in(name) == Some(Unit::Money) && !has(OTHER_FIGURES)).then_some(0),
        Role::Amount if has(OTHER_FIGURES) => None,
        Role::Amount => match unit_in(name) {
            Some(Unit::Money) => Some(MONEY),
            Some(unit) => {
                let is_plain = words.iter().all(|word| Unit::of_word(word).is_some() || is_among(word, QUALIFIERS));
                Some(unit as usize + if is_plain { 0 } else { QUALIFIED })
            }
            None => listed(PLAIN_AMOUNTS).or(has("size length amount").then_some(99)).map(|place| UNITLESS + place),
        },
    }
}

/// The ranks of amounts start here for a name with a word that we do not know, such as `digest_tokens`,
pub const QUALIFIED: usize = 10;
/// here for a name without a unit,
pub const UNITLESS: usize = 20;
/// and money is the amount only where nothing else is.
const MONEY: usize = 1000;

pub fn unit_in(name: &str) -> Option<Unit> {
    let units: Vec<Unit> = words(name).iter().filter_map(|word| Unit::of_word(word)).collect();
    let has_currency = name.contains(['$', '€', '£']) || words(name).iter().any(|word| is_among(word, "usd eur gbp"));
    // A "token cost" is in tokens.
    if has_currency { Some(Unit::Money) } else { units.into_iter().min() }
}

/// Whether a column of this name has the role, by `--map` or by itself.
pub fn has_role(name: &str, role: Role, options: &Options) -> bool {
    let leaf = |column: &str| key(column.rsplit('.').next().unwrap_or(column));
    rank(name, role).is_some()
        || options.map.iter().any(|given| given.role == role && leaf(&given.column) == leaf(name))
}

pub fn count_roles<'a>(header: impl Iterator<Item = &'a str>, options: &Options) -> usize {
    let mut roles: Vec<Role> =
        header.filter_map(|name| Role::ALL.into_iter().find(|role| has_role(name, *role, options))).collect();
    roles.sort();
    roles.dedup();
    roles.len()
}

/// Whether a table with these columns has an amount, and something to find its delivery by.
pub fn head_a_ledger(header: &[String], options: &Options) -> bool {
    let has = |role| header.iter().any(|name| has_role(name, role, options));
    has(Role::Amount) && (has(Role::Time) || has(Role::Session))
}

/// Whether a name such as `cost_usd` can be nothing but money.
pub fn names_only_money(name: &str) -> bool {
    words(name).iter().all(|word| Unit::of_word(word) == Some(Unit::Money) || is_among(word, QUALIFIERS))
}

pub fn is_word_for_a_sum(word: &str) -> bool {
    is_among(word, "total totals sum")
}

/// Whether a column of this name can only be for a hook's name or event.
pub fn names_a_hook(name: &str) -> bool {
    let says = |list: &str| words(name).iter().any(|word| is_among(word, list));
    says("hook script injector") && (rank(name, Role::Label).is_some() || says("event"))
}

/// Whether a column of this name may say who sent a text, unlike a bill's `description` or `type`.
pub fn could_name_a_sender(name: &str) -> bool {
    let is_vague = words(name).last().is_some_and(|word| is_among(word, "description type group category"));
    rank(name, Role::Label).is_some() && !is_vague
}

/// The kinds of token that the API counts for a request.
#[derive(Clone, Copy, PartialEq)]
pub enum RequestTokens {
    Input,
    Output,
    Cache,
}

/// The kind that a column counts, by such names as `inputTokens`, `tokens_out` or `Cache Read`.
pub fn request_tokens(name: &str) -> Option<RequestTokens> {
    let all = words(name);
    let says = |list: &str| all.iter().any(|word| is_among(word, list));
    let leaf = words(name.rsplit('.').next().unwrap_or(name));
    let is_bare = matches!(leaf.concat().as_str(), "input" | "output");
    let in_tokens = unit_in(name) == Some(Unit::Tokens);
    match () {
        () if says("cache cached") && (in_tokens || says("read write create creation")) => Some(RequestTokens::Cache),
        () if (in_tokens || is_bare) && says("output out completion") => Some(RequestTokens::Output),
        () if (in_tokens || is_bare) && says("input in prompt") => Some(RequestTokens::Input),
        () => None,
    }
}
