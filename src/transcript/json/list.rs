//! A JSON array, for either parser.

use super::skim::{Json, Next, Skim};
use fearless_simd::Simd;
use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};
use smallvec::SmallVec;
use std::fmt;
use std::marker::PhantomData;

/// An endless list of empty items must not fill the memory.
const MOST_ITEMS: usize = 100_000;

/// Nearly every message has one block, which then needs no allocation.
#[derive(Debug, Default, PartialEq)]
pub struct List<T>(pub SmallVec<[T; 1]>);

impl<'a, T: Skim<'a>> Skim<'a> for List<T> {
    #[inline(always)]
    fn skim<S: Simd>(&mut self, json: Json<'a, S>, at: usize) -> Option<usize> {
        let (json, mut next) = (json.inner()?, json.item(b'[', at)?);
        loop {
            next = match next {
                Next::Value(..) if self.0.len() == MOST_ITEMS => return None,
                Next::Value((), at) => {
                    self.0.push(T::default());
                    json.item(b',', self.0.last_mut()?.skim(json, at)?)?
                }
                Next::End(end) => return Some(end),
            };
        }
    }
}

impl<'de, T: Deserialize<'de>> List<T> {
    pub fn from_items<A: SeqAccess<'de>>(mut items: A) -> Result<Self, A::Error> {
        let mut list = SmallVec::new();
        while let Some(item) = items.next_element()? {
            if list.len() == MOST_ITEMS {
                return Err(Error::custom("more than 100,000 items"));
            }
            list.push(item);
        }
        Ok(Self(list))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Items(PhantomData))
    }
}

struct Items<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
    type Value = List<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        List::from_items(items)
    }
}
