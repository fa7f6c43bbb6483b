//! Amounts as people and spreadsheets write them.

use crate::ledger::options::Decimal;
use crate::ledger::unit::Unit;
use regex::Regex;
use std::sync::LazyLock;

/// No text is larger, and sums of such amounts stay exact.
const LARGEST: f64 = 1e12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    /// The worth of its last digit.
    pub grain: f64,
}

/// A cell's value under each convention that can read it.
#[derive(Clone, Copy, Debug)]
pub struct Readings {
    point: Option<Number>,
    comma: Option<Number>,
    /// The unit that the cell itself names.
    pub unit: Option<Unit>,
}

impl Readings {
    pub fn of(text: &str) -> Option<Self> {
        static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
            let figure = r"([0-9.,](?:[0-9.,'’_ ]*[0-9])?)([eE][-+]?[0-9]{1,3})?";
            let currency = r"(?:US|CA|AU)?\$|[€£¥₹]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR";
            Regex::new(&format!(
                r"^[~≈]? ?([-−+(])? ?({currency})? ?(-)?{figure} ?([kK]\b)? ?(?:({currency})|([A-Za-z][A-Za-z0-9]*))?([-)])?$"
            ))
            .expect("the pattern is valid")
        });
        let parts = SHAPE.captures(text)?;
        let part = |at: usize| parts.get(at).map_or("", |found| found.as_str());
        let unit = match part(8) {
            _ if !part(2).is_empty() || !part(7).is_empty() => Some(Unit::Money),
            "" => None,
            "B" => Some(Unit::Bytes),
            word => Some(Unit::of_word(&word.to_lowercase())?),
        };
        let is_negative = !matches!(part(1), "" | "+") || !part(3).is_empty() || part(9) == "-";
        let exponent = part(5).get(1..).map_or(Ok(0), str::parse::<i32>).ok()? + if part(6).is_empty() { 0 } else { 3 };
        let read = |mark| {
            let (whole, fraction) = digits(part(4), mark)?;
            let value: f64 = format!("0{whole}.{fraction}0e{exponent}").parse().ok()?;
            let grain = 10_f64.powi(exponent - fraction.len().min(30) as i32);
            (value <= LARGEST).then_some(Number { value: if is_negative { 0.0 - value } else { value }, grain })
        };
        // Nobody groups the thousands of a number with an exponent or a `k`.
        let has_scale = !part(5).is_empty() || !part(6).is_empty();
        let point = read('.').filter(|_| !has_scale || !part(4).contains(','));
        let comma = read(',').filter(|_| !has_scale || !part(4).contains('.'));
        (point.is_some() || comma.is_some()).then_some(Self { point, comma, unit })
    }

    /// For a number that a format stored as one.
    pub fn with_point_only(self) -> Self {
        Self { comma: None, ..self }
    }

    /// The convention that this cell proves.
    pub fn proves(&self) -> Option<Decimal> {
        match (self.point, self.comma) {
            (Some(_), None) => Some(Decimal::Point),
            (None, Some(_)) => Some(Decimal::Comma),
            _ => None,
        }
    }

    /// For `1,234` or `1.234`, the convention under which it is a whole number.
    pub fn whole_under(&self) -> Option<Decimal> {
        let (point, comma) = (self.point?.value.abs(), self.comma?.value.abs());
        (point != comma).then_some(if point > comma { Decimal::Point } else { Decimal::Comma })
    }

    /// `None` if it can be read in two ways and no convention is known.
    pub fn under(&self, convention: Option<Decimal>) -> Option<Number> {
        match convention {
            Some(Decimal::Comma) => self.comma.or(self.point),
            None if self.whole_under().is_some() => None,
            _ => self.point.or(self.comma),
        }
    }
}

/// The digits before and after `mark`, if all else in `figure` groups thousands.
fn digits(figure: &str, mark: char) -> Option<(String, &str)> {
    let (whole, fraction) = figure.split_once(mark).unwrap_or((figure, ""));
    let groups: Vec<&str> = whole.split(|c: char| !c.is_ascii_digit()).collect();
    let is_grouped = match groups.as_slice() {
        [first, middle @ .., last] => {
            // Groups of two are the Indian way, which uses commas.
            let fits = |group: &&str| group.len() == 3 || (group.len() == 2 && whole.contains(','));
            (1..=3).contains(&first.len()) && !first.starts_with('0') && middle.iter().all(fits) && last.len() == 3
        }
        _ => !whole.is_empty() || !fraction.is_empty(),
    };
    (is_grouped && fraction.bytes().all(|byte| byte.is_ascii_digit())).then(|| (groups.concat(), fraction))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, convention: Option<Decimal>) -> Option<f64> {
        Some(Readings::of(text)?.under(convention)?.value)
    }

    #[test]
    fn most_spellings_have_one_reading() {
        let cases =
            [("1,234.5", 1234.5), ("1.234,5", 1234.5), ("1 234", 1234.0), ("0,125", 0.125), ("2.276E+03", 2276.0)];
        let more =
            [("~2.3k", 2300.0), ("(12)", -12.0), ("-$0.5", -0.5), ("12 tokens", 12.0), ("1,234,567", 1_234_567.0)];
        for (text, value) in cases.into_iter().chain(more) {
            assert_eq!(read(text, None), Some(value), "{text}");
        }
    }

    #[test]
    fn three_digits_after_a_mark_need_a_convention() {
        assert_eq!(read("1.234", None), None);
        assert_eq!(read("1.234", Some(Decimal::Point)), Some(1.234));
        assert_eq!(read("1.234", Some(Decimal::Comma)), Some(1234.0));
    }

    #[test]
    fn other_text_is_no_number() {
        for text in ["NaN", "inf", "1e999", "12 apples", "about 12", "1,2,3", ".", "2026-10-01", "12.10.2026"] {
            assert_eq!(read(text, Some(Decimal::Point)), None, "{text}");
        }
    }
}
