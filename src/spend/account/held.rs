//! What a context holds of each sender, so that no more can leave it than came.

use super::divide::shares;
use super::item::{Account, Item};
use crate::model::{Part, Position, Sender};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Held {
    /// Units and tokens.
    sums: BTreeMap<(u32, Position), (i64, i64)>,
    /// The answer whose request this is the context of.
    answer: Option<u32>,
}

impl Held {
    /// Mostly that is a few steps further along the same chain.
    pub fn move_to(&mut self, answer: u32, account: &Account) {
        let chain = std::iter::successors(Some(answer), |at| account.steps[*at as usize].previous);
        let steps: Vec<u32> = chain.take_while(|at| Some(*at) != self.answer).collect();
        let joins = steps.last().is_none_or(|first| account.steps[*first as usize].previous == self.answer);
        if !joins {
            self.sums.clear();
        }
        steps.iter().flat_map(|at| account.items_of(*at)).for_each(|item| self.add(item, 1));
        self.answer = Some(answer);
    }

    /// Takes back what [`remove`](Self::remove) and the others took, since the account is about to have those items.
    pub fn restore(&mut self, taken: &[Item]) {
        taken.iter().for_each(|item| self.add(item, -1));
    }

    /// Up to the size of `gone`, of its sender.
    pub fn remove(&mut self, gone: &Item) -> Item {
        let position = gone.position.later();
        let (units, tokens) = self.sums.get(&(gone.sender, position)).copied().unwrap_or_default();
        // What it holds was measured, and the size of what leaves is only estimated.
        let leaving =
            if units > 0 { tokens * i64::from(gone.units).min(units) / units } else { gone.tokens.min(tokens) };
        self.change((gone.sender, position), -leaving.max(0))
    }

    /// Up to `tokens`, from the senders of one part or of all, by their sizes.
    pub fn take(&mut self, tokens: i64, part: Option<Part>, senders: &[Sender]) -> Vec<Item> {
        self.spread(-tokens.max(0), |sender| part.is_none_or(|part| senders[sender as usize].part == part))
    }

    /// Another vocabulary counts every text anew.
    pub fn count_anew(&mut self, more_tokens: i64) -> Vec<Item> {
        let mut items = self.spread(more_tokens, |_| true);
        for item in &mut items {
            self.add(&Item { tokens: 0, ..*item }, -1);
            item.units = 0;
        }
        items
    }

    fn spread(&mut self, change: i64, is_among: impl Fn(u32) -> bool) -> Vec<Item> {
        let among = self.sums.iter().filter(|((sender, _), (_, tokens))| *tokens > 0 && is_among(*sender));
        let (keys, weights): (Vec<_>, Vec<i64>) = among.map(|(key, (_, tokens))| (*key, *tokens)).unzip();
        let changes = shares(change.max(-weights.iter().sum::<i64>()), weights.into_iter());
        keys.into_iter().zip(changes).filter(|(_, change)| *change != 0).map(|(key, it)| self.change(key, it)).collect()
    }

    fn change(&mut self, (sender, position): (u32, Position), tokens: i64) -> Item {
        let (held_units, held_tokens) = self.sums.get(&(sender, position)).copied().unwrap_or_default();
        let units = (held_units as f64 * tokens as f64 / held_tokens.max(1) as f64) as i32;
        let item = Item { sender, position, units, tokens };
        self.add(&item, 1);
        item
    }

    fn add(&mut self, item: &Item, sign: i64) {
        let sum = self.sums.entry((item.sender, item.position.later())).or_default();
        *sum = (sum.0 + sign * i64::from(item.units), sum.1 + sign * item.tokens);
    }
}
