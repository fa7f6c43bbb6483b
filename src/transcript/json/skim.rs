//! A parser that passes over what it is not asked for at the speed of a byte search.
//!
//! It follows strings and brackets, so it notices a torn line, but it does not validate the spans
//! that it skips. It fills the same structs as serde_json, which reads any line that this refuses.

use super::spans::{Closing, container_close, string_close};
use crate::text::blocks::{BLOCK, Block};
use fearless_simd::{Level, Simd, dispatch};
use std::num::NonZeroUsize;

/// The deepest real record has about 20 levels.
pub const DEEPEST_NESTING: u32 = 1_000;

pub trait Skim<'a>: Default {
    /// Fills a default value from the one that starts at `at`, and returns where that ends.
    fn skim<S: Simd>(&mut self, json: Json<'a, S>, at: usize) -> Option<usize>;
}

/// Fills a default value. It is not returned, since a record is too large to move for free.
pub fn fill<'a, T: Skim<'a>>(value: &mut T, text: &'a str) -> Option<()> {
    // The benchmark sets this for one build, to measure what the skimmer is worth.
    if option_env!("SHORTFALL_WITHOUT_SKIMMER").is_some() {
        return None;
    }
    let end = dispatch!(Level::new(), simd => value.skim(Json { simd, text, depth: 0, value_end: None }, 0))?;
    (end == text.len()).then_some(())
}

/// For a text that opens with a bracket.
pub fn is_too_deep(text: &str) -> bool {
    dispatch!(Level::new(), simd => container_close(simd, text.as_bytes(), 0, DEEPEST_NESTING)) == Closing::TooDeep
}

/// A text, and how many objects and arrays are open around the place that is being read.
#[derive(Clone, Copy)]
pub struct Json<'a, S> {
    pub simd: S,
    text: &'a str,
    depth: u32,
    /// Where the value at that place ends, if the search for its key showed that too.
    value_end: Option<NonZeroUsize>,
}

impl<'a, S: Simd> Json<'a, S> {
    #[inline(always)]
    fn window<const LENGTH: usize>(self, at: usize) -> Option<&'a [u8; LENGTH]> {
        self.text.as_bytes().get(at..)?.first_chunk()
    }

    #[inline(always)]
    pub fn has<const LENGTH: usize>(self, word: &[u8; LENGTH], at: usize) -> bool {
        self.window(at) == Some(word)
    }

    /// Passes over one value, and returns where it ends.
    #[inline(always)]
    pub fn skip(self, at: usize) -> Option<usize> {
        if let Some(end) = self.value_end {
            return Some(end.get());
        }
        self.simd.vectorize(
            #[inline(always)]
            move || self.skip_any(at),
        )
    }

    #[inline(always)]
    fn skip_any(self, at: usize) -> Option<usize> {
        let (simd, bytes) = (self.simd, self.text.as_bytes());
        match bytes.get(at)? {
            b'"' => Some(string_close(simd, bytes, at + 1)? + 1),
            b'{' | b'[' => match container_close(simd, bytes, at, DEEPEST_NESTING - self.depth) {
                Closing::At(bracket) => Some(bracket + 1),
                Closing::TooDeep | Closing::Missing => None,
            },
            b'-' | b'0'..=b'9' => {
                let is_numeric = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
                Some(at + bytes[at..].iter().take_while(is_numeric).count())
            }
            _ if self.has(b"false", at) => Some(at + 5),
            _ if self.has(b"true", at) || self.has(b"null", at) => Some(at + 4),
            _ => None,
        }
    }

    /// One value, as it is written.
    #[inline(always)]
    pub fn span(self, at: usize) -> Option<&'a str> {
        let end = self.skip(at)?;
        Some(self.text.split_at_checked(end)?.0.split_at_checked(at)?.1)
    }

    /// The text, as what is inside one more object or array sees it.
    #[inline(always)]
    pub fn inner(self) -> Option<Self> {
        // Some structs hold their own kind, and must not exhaust the stack.
        (self.depth < 100).then_some(Self { depth: self.depth + 1, value_end: None, ..self })
    }

    /// Steps to an array's next item, over `mark`: its opening bracket, or a comma.
    #[inline(always)]
    pub fn item(self, mark: u8, at: usize) -> Option<Next<()>> {
        step(self.text.as_bytes(), mark, b']', at)
    }

    /// Steps to an object's next member, over `mark`: its opening bracket, or a comma.
    #[inline(always)]
    pub fn member(self, mark: u8, at: usize) -> Option<Next<(&'a [u8], Self)>> {
        // As the client writes it: no spaces, and a key that shares its block with a short string.
        if let Some([first, b'"', rest @ ..]) = self.window::<{ BLOCK + 5 }>(at)
            && *first == mark
        {
            let block = Block::at(self.simd, rest, 0);
            let (quotes, backslashes) = (block.places_of(b'"'), block.places_of(b'\\'));
            let length = (quotes | backslashes).trailing_zeros() as usize;
            if let (key, [b'"', b':', b'!'..=u8::MAX, ..]) = rest.split_at(length) {
                let opening = quotes & quotes.wrapping_sub(1);
                let close = (opening & opening.wrapping_sub(1)).trailing_zeros();
                let is_short = rest[length + 2] == b'"' && close < backslashes.trailing_zeros();
                let value_end = if is_short { NonZeroUsize::new(at + 3 + close as usize) } else { None };
                return Some(Next::Value((key, Self { value_end, ..self }), at + length + 4));
            }
        }
        if self.has(b"}", at) && mark == b',' {
            return Some(Next::End(at + 1));
        }
        Some(match any_member(self.text.as_bytes(), mark, at)? {
            Next::Value(key, at) => Next::Value((key, self), at),
            Next::End(end) => Next::End(end),
        })
    }
}

pub enum Next<Key> {
    /// Where a value starts.
    Value(Key, usize),
    /// Where the object or array ends.
    End(usize),
}

#[inline]
fn after_space(bytes: &[u8], mut at: usize) -> usize {
    while matches!(bytes.get(at), Some(b' ' | b'\t' | b'\r' | b'\n')) {
        at += 1;
    }
    at
}

#[inline]
fn step(bytes: &[u8], mark: u8, closing: u8, at: usize) -> Option<Next<()>> {
    let at = after_space(bytes, at);
    if *bytes.get(at)? != mark {
        return (mark == b',' && bytes[at] == closing).then_some(Next::End(at + 1));
    }
    let at = after_space(bytes, at + 1);
    Some(if mark != b',' && *bytes.get(at)? == closing { Next::End(at + 1) } else { Next::Value((), at) })
}

/// A key with an escape is left to serde_json.
#[inline(never)]
fn any_member(bytes: &[u8], mark: u8, at: usize) -> Option<Next<&[u8]>> {
    let at = match step(bytes, mark, b'}', at)? {
        Next::Value((), at) => at,
        Next::End(end) => return Some(Next::End(end)),
    };
    let rest = bytes[at..].strip_prefix(b"\"")?;
    let length = rest.iter().position(|byte| matches!(byte, b'"' | b'\\')).filter(|length| rest[*length] == b'"')?;
    let colon = after_space(bytes, at + length + 2);
    (*bytes.get(colon)? == b':').then(|| Next::Value(&rest[..length], after_space(bytes, colon + 1)))
}

impl<'a, T: Skim<'a>> Skim<'a> for Option<T> {
    #[inline(always)]
    fn skim<S: Simd>(&mut self, json: Json<'a, S>, at: usize) -> Option<usize> {
        if json.has(b"null", at) { Some(at + 4) } else { self.insert(T::default()).skim(json, at) }
    }
}

impl<'a, T: Skim<'a>> Skim<'a> for Box<T> {
    #[inline(always)]
    fn skim<S: Simd>(&mut self, json: Json<'a, S>, at: usize) -> Option<usize> {
        T::skim(self, json, at)
    }
}

/// Declares structs that either parser can fill, and whose fields all borrow from the line.
macro_rules! borrowed {
    ($($(#[$outer:meta])* $name:ident { $($key:literal => $field:ident: $type:ty,)* })*) => {$(
        #[derive(Debug, Default, serde::Deserialize, PartialEq)]
        $(#[$outer])*
        pub struct $name<'a> { $(#[serde(borrow, rename = $key)] pub $field: $type,)* }

        impl<'a> $crate::transcript::json::skim::Skim<'a> for $name<'a> {
            #[inline(always)]
            fn skim<S: fearless_simd::Simd>(
                &mut self,
                json: $crate::transcript::json::skim::Json<'a, S>,
                at: usize,
            ) -> Option<usize> {
                use $crate::transcript::json::skim::Next;
                #[allow(non_camel_case_types)]
                enum Bit { $($field),* }

                json.simd.vectorize(#[inline(always)] move || {
                    let (json, mut mark, mut end, mut seen) = (json.inner()?, b'{', at, 0_u64);
                    loop {
                        let ((key, json), at) = match json.member(std::mem::replace(&mut mark, b','), end)? {
                            Next::Value(key, at) => (key, at),
                            Next::End(end) => return Some(end),
                        };
                        end = $(if key == $key.as_bytes() {
                            // serde_json refuses a key that stands twice.
                            if seen & 1 << Bit::$field as u32 != 0 {
                                return None;
                            }
                            seen |= 1 << Bit::$field as u32;
                            self.$field.skim(json, at)?
                        } else)* {
                            json.skip(at)?
                        };
                    }
                })
            }
        }
    )*};
}
pub(crate) use borrowed;
