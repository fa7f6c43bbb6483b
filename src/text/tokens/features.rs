//! Splits a text into pieces, and gives each piece's features as hashes.
//!
//! A piece is a word, a run of ideographs, a number, or the gap between those. `scripts/fit_tokens/features.py`
//! mirrors this file, so a change here needs the same change there and a new fit.

use foldhash::fast::FixedState;
use smallvec::SmallVec;
use std::hash::{BuildHasher, Hasher};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// The start or end of the text.
    Edge,
    Letters,
    /// Chinese, Japanese and Korean.
    Ideographs,
    Digits,
    /// White space, punctuation and symbols.
    Gap,
}

impl Kind {
    const fn of(character: char) -> Self {
        match character {
            'a'..='z' | 'A'..='Z' => Self::Letters,
            '0'..='9' => Self::Digits,
            '\0'..='\u{BF}' | '×' | '÷' => Self::Gap,
            '\u{C0}'..='\u{1FFF}' => Self::Letters,
            '\u{3040}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}' => Self::Ideographs,
            _ => Self::Gap,
        }
    }

    /// A value past the last code point, so that a neighbour can stand in an n-gram.
    fn symbol(self) -> u32 {
        0x11_0000 + self as u32
    }
}

/// The first value hashed, which keeps the families of features apart.
#[derive(Clone, Copy)]
enum Family {
    Whole = 1,
    Shape,
    Ngram,
    Repeat,
    Width,
    Block,
}

const LONGEST_NGRAM: usize = 4;
const LONGEST_SHAPE: usize = 24;
const SHORTEST_REPEAT: usize = 3;

fn mix(state: u64, value: u32) -> u64 {
    (state ^ state >> 32 ^ u64::from(value)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

fn hashed(family: Family, values: &[u32]) -> u64 {
    values.iter().copied().fold(mix(0, family as u32), mix)
}

pub struct Piece<'a> {
    text: &'a str,
    kind: Kind,
    before: Kind,
    after: Kind,
}

/// The kind and the length of the character at `at`, if there is one. Most are ASCII, and need no decoding.
#[inline(always)]
fn kind_at(text: &str, at: usize) -> (Kind, usize) {
    const OF_ASCII: [Kind; 128] = {
        let (mut kinds, mut byte) = ([Kind::Gap; 128], 0_u8);
        while byte < 128 {
            kinds[byte as usize] = Kind::of(byte as char);
            byte += 1;
        }
        kinds
    };
    match text.as_bytes().get(at) {
        Some(&byte) if byte.is_ascii() => (OF_ASCII[usize::from(byte)], 1),
        _ => text[at..].chars().next().map_or((Kind::Edge, 0), |first| (Kind::of(first), first.len_utf8())),
    }
}

pub fn pieces(text: &str) -> impl Iterator<Item = Piece<'_>> {
    let (mut rest, mut previous_kind) = (text, Kind::Edge);
    std::iter::from_fn(move || {
        let (kind, mut length) = Some(kind_at(rest, 0)).filter(|(kind, _)| *kind != Kind::Edge)?;
        let is_camel_case = |at: usize| {
            let bytes = rest.as_bytes();
            bytes[at].is_ascii_uppercase() && bytes[at - 1].is_ascii_lowercase()
        };
        let next_kind = loop {
            let (next_kind, width) = kind_at(rest, length);
            if next_kind != kind || is_camel_case(length) {
                break next_kind;
            }
            length += width;
        };
        // A word costs the same wherever it stands, unless it is part of a longer one.
        let is_word = matches!(kind, Kind::Letters | Kind::Ideographs);
        let seen = |neighbour| if is_word && neighbour != kind { Kind::Edge } else { neighbour };
        let piece = Piece { text: &rest[..length], kind, before: seen(previous_kind), after: seen(next_kind) };
        (rest, previous_kind) = (&rest[length..], kind);
        Some(piece)
    })
}

impl Piece<'_> {
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    /// A quick hash of all that its features depend on.
    #[inline]
    pub fn cache_key(&self) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        hasher.write_u16((self.before as u16) << 8 | self.after as u16);
        hasher.write(self.text.as_bytes());
        hasher.finish()
    }

    /// The feature of the whole piece with its neighbours.
    fn identity(&self) -> u64 {
        let start = hashed(Family::Whole, &[self.before.symbol()]);
        mix(self.text.chars().map(u32::from).fold(start, mix), self.after.symbol())
    }

    pub fn for_each_feature(&self, mut visit: impl FnMut(u64)) {
        let mut symbols = SmallVec::<[u32; 32]>::new();
        symbols.push(self.before.symbol());
        symbols.extend(self.text.chars().map(u32::from));
        symbols.push(self.after.symbol());

        visit(self.identity());
        let capitals = self.capitals();
        visit(self.shape(capitals, symbols.len() - 2));
        // A capitalised word shares the features of the plain one.
        if let Some(initial) = self.lowered_initial().filter(|_| capitals == 1) {
            symbols[1] = u32::from(initial);
            visit(hashed(Family::Whole, &symbols));
        }
        for start in 0..symbols.len() - 1 {
            let mut state = hashed(Family::Ngram, &[]);
            for &symbol in symbols[start..].iter().take(LONGEST_NGRAM) {
                state = mix(state, symbol);
                visit(state);
            }
        }
        // A character that the fit never saw still costs what its like do.
        for character in self.text.chars().filter(|character| !character.is_ascii()) {
            visit(hashed(Family::Width, &[self.kind as u32, character.len_utf8() as u32]));
            visit(hashed(Family::Block, &[u32::from(character) >> 7]));
        }
        // A long rule or indent can be one token, which n-grams cannot see.
        if self.kind == Kind::Gap {
            for repeat in symbols.chunk_by(u32::eq).filter(|repeat| repeat.len() >= SHORTEST_REPEAT) {
                visit(hashed(Family::Repeat, &[repeat[0], repeat.len() as u32]));
            }
        }
    }

    fn capitals(&self) -> usize {
        if self.kind == Kind::Letters { self.text.chars().filter(|letter| letter.is_uppercase()).count() } else { 0 }
    }

    fn shape(&self, capitals: usize, length: usize) -> u64 {
        let (kind, before, after) = (self.kind as u32, self.before as u32, self.after as u32);
        let (capitals, length) = (capitals.min(2) as u32, length.min(LONGEST_SHAPE) as u32);
        hashed(Family::Shape, &[kind, before, after, capitals, u32::from(self.text.is_ascii()), length])
    }

    /// The small form of the first letter, if that is a capital and the piece is a word of its own.
    fn lowered_initial(&self) -> Option<char> {
        let stands_alone = self.before == Kind::Edge && self.after == Kind::Edge;
        self.text.chars().next().filter(|initial| stands_alone && initial.is_uppercase())?.to_lowercase().next()
    }
}
