//! The pairs of rows and targets that have been made so far. Each text belongs to at most one pair.

use super::candidates::Pass;
use super::targets::Target;

pub struct Pair {
    /// One row, or the rows that make up one text.
    pub rows: Vec<usize>,
    pub amount: f64,
    pub target: usize,
    pub pass: Pass,
    /// False if the rows could as well have had another target.
    pub is_forced: bool,
    /// Two targets that fit equally well and have different results.
    pub conflict: Option<[usize; 2]>,
}

pub struct Pairs {
    pub all: Vec<Pair>,
    pub by_row: Vec<Option<usize>>,
    pub by_text: Vec<Option<usize>>,
}

impl Pairs {
    pub fn new(row_count: usize, text_count: usize) -> Self {
        Self { all: Vec::new(), by_row: vec![None; row_count], by_text: vec![None; text_count] }
    }

    pub fn add_pair(&mut self, pair: Pair, target: &Target) {
        pair.rows.iter().for_each(|&row| self.by_row[row] = Some(self.all.len()));
        target.texts.iter().for_each(|&text| self.by_text[text] = Some(self.all.len()));
        self.all.push(pair);
    }

    pub fn get_pair(&self, row: usize) -> Option<&Pair> {
        self.by_row[row].map(|pair| &self.all[pair])
    }

    /// The indexes of the pairs that hold a text of `target`.
    pub fn get_owners(&self, target: &Target) -> impl Iterator<Item = usize> {
        target.texts.iter().filter_map(|&text| self.by_text[text])
    }

    pub fn is_free(&self, target: &Target) -> bool {
        self.get_owners(target).next().is_none()
    }
}
