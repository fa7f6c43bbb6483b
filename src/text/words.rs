//! Numbers and lists as people read them.

/// `12345` as `12,345`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (at, digit) in digits.chars().enumerate() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

pub fn signed(number: i64) -> String {
    format!("{}{}", if number < 0 { "-" } else { "" }, grouped(number.unsigned_abs()))
}

pub fn grouped_or_unknown(number: Option<u64>) -> String {
    number.map_or_else(|| "unknown".to_owned(), grouped)
}

/// `1,535 of 2,000`, or the part alone where the whole is not known.
pub fn part_of(part: Option<u64>, whole: Option<u64>) -> String {
    let part = grouped_or_unknown(part);
    whole.map_or_else(|| part.clone(), |whole| format!("{part} of {}", grouped(whole)))
}

/// `1 session`, `2 sessions`.
pub fn counted(number: impl TryInto<u64>, noun: &str) -> String {
    match (number.try_into().unwrap_or(u64::MAX), noun.strip_suffix("ry")) {
        (1, _) => format!("1 {noun}"),
        (number, Some(stem)) => format!("{} {stem}ries", grouped(number)),
        (number, None) if noun.ends_with('s') => format!("{} {noun}es", grouped(number)),
        (number, None) => format!("{} {noun}s", grouped(number)),
    }
}

/// A share that is never rounded to all or nothing.
pub fn percent(part: f64, whole: f64) -> String {
    let share = if whole == 0.0 { 0.0 } else { 100.0 * part / whole };
    match share {
        _ if share == 0.0 => "0%".to_owned(),
        0.0..0.1 => "<0.1%".to_owned(),
        0.1..9.95 => format!("{share:.1}%"),
        99.5..100.0 => ">99%".to_owned(),
        _ => format!("{share:.0}%"),
    }
}

/// Dollars, with more decimals for small sums so that a cost never reads as nothing.
pub fn usd(amount: f64) -> String {
    let (sign, size) = (if amount < 0.0 { "-" } else { "" }, amount.abs());
    let cents = (size * 100.0).round() as u64;
    match size {
        _ if size > 0.0 && size < 0.0001 => format!("{sign}<$0.0001"),
        // Just under ten cents, four decimals would round to `0.1000`.
        0.0001..0.09995 => format!("{sign}${size:.4}"),
        _ => format!("{sign}${}.{:02}", grouped(cents / 100), cents % 100),
    }
}

/// The first `shown` items, and how many more there are.
pub fn some_of(items: &[impl AsRef<str>], shown: usize) -> String {
    let first: Vec<&str> = items.iter().take(shown).map(AsRef::as_ref).collect();
    match items.len().saturating_sub(shown) {
        0 => first.join(", "),
        more => format!("{} and {} more", first.join(", "), grouped(more as u64)),
    }
}

/// At most `limit` characters, ending in `…` when some were dropped.
pub fn shortened(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    let start: String = text.chars().take(limit.saturating_sub(1)).collect();
    format!("{}…", start.trim_end())
}

/// Of an error, which most programs end with its gist.
pub fn last_line(text: &str) -> &str {
    text.trim_end().lines().next_back().unwrap_or_default()
}

/// Whether `word` is in a `list` of words with a space between them.
pub fn is_listed(list: &str, word: &str) -> bool {
    // By bytes, which is faster than `str::split` where the words are short.
    list.as_bytes().split(|byte| *byte == b' ').any(|listed| listed == word.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_amounts_do_not_read_as_nothing() {
        assert_eq!(usd(0.000_02), "<$0.0001");
        assert_eq!(usd(0.0123), "$0.0123");
        assert_eq!(usd(1234.567), "$1,234.57");
        assert_eq!(percent(1.0, 5000.0), "<0.1%");
        assert_eq!(percent(999.0, 1000.0), ">99%");
    }
}
