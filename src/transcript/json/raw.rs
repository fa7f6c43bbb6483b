//! A JSON value that is borrowed as it is written, and decoded only if it is needed.

use super::list::List;
use super::skim::{self, Json, Skim};
use super::unescape::{has_escape, unescape};
use fearless_simd::Simd;
use serde::de::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::cell::Cell;

/// A longer text's scratch space is given back.
const LONGEST_KEPT_SCRATCH: usize = 4 << 20;

thread_local!(static SCRATCH: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Raw<'a>(pub &'a str);

impl<'a> Raw<'a> {
    /// The string, if this is one.
    #[inline(always)]
    pub fn text(self) -> Option<Cow<'a, str>> {
        let inner = self.0.strip_prefix('"')?.strip_suffix('"')?;
        if has_escape(inner) { self.with_text(str::to_owned).map(Cow::Owned) } else { Some(inner.into()) }
    }

    /// Lends the string to `read`, which saves allocating one that is only measured.
    #[inline(never)]
    pub fn with_text<T>(self, read: impl FnOnce(&str) -> T) -> Option<T> {
        let (inner, mut scratch) = (self.0.strip_prefix('"')?.strip_suffix('"')?, SCRATCH.take());
        let result = if has_escape(inner) { unescape(inner, &mut scratch) } else { Some(inner) }.map(read);
        if scratch.len() <= LONGEST_KEPT_SCRATCH {
            SCRATCH.set(scratch);
        }
        result
    }

    /// For a struct of [`Raw`] fields.
    pub fn parse<T: Skim<'a> + Deserialize<'a>>(self) -> Option<T> {
        let mut value = T::default();
        skim::fill(&mut value, self.0).map(|()| value).or_else(|| serde_json::from_str(self.0).ok())
    }

    pub fn items<T: Skim<'a> + Deserialize<'a>>(self) -> Option<Vec<T>> {
        self.parse().map(|List(items)| items.into_vec())
    }

    pub fn is_true(self) -> bool {
        self.0 == "true"
    }

    /// A whole number, also one that a tool wrote again as `12.0`.
    pub fn count(self) -> Option<u64> {
        let as_float = || self.0.parse::<f64>().ok().filter(|number| *number >= 0.0 && number.fract() == 0.0);
        self.0.parse().ok().or_else(|| as_float().map(|number| number as u64))
    }
}

/// A field that may be missing.
pub trait Field<'a> {
    fn text(&self) -> Option<Cow<'a, str>>;
    /// The string, or an empty one.
    #[inline(always)]
    fn string(&self) -> Cow<'a, str> {
        self.text().unwrap_or_default()
    }
    /// The strings of an array.
    fn texts(&self) -> Option<Vec<Cow<'a, str>>>;
    fn is_true(&self) -> bool;
}

impl<'a> Field<'a> for Option<Raw<'a>> {
    #[inline(always)]
    fn text(&self) -> Option<Cow<'a, str>> {
        (*self)?.text()
    }

    fn texts(&self) -> Option<Vec<Cow<'a, str>>> {
        (*self)?.items::<Raw>()?.into_iter().map(Raw::text).collect()
    }

    fn is_true(&self) -> bool {
        self.is_some_and(Raw::is_true)
    }
}

impl<'a> Skim<'a> for Raw<'a> {
    #[inline(always)]
    fn skim<S: Simd>(&mut self, json: Json<'a, S>, at: usize) -> Option<usize> {
        self.0 = json.span(at)?;
        Some(at + self.0.len())
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Raw<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(deserializer).map(|raw| Raw(raw.get()))
    }
}
