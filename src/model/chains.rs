//! Which request each one goes on from, and so which context items it holds.

use super::account::{ContextItem, Position, Sender};
use super::rows::Request;
use super::shared_text::Text;
use super::tables::Tables;
use foldhash::{HashMap, HashMapExt};
use std::collections::BTreeMap;

/// Everything in it is an index into the tables' requests or items.
pub struct Chains {
    pub previous: Vec<Option<u32>>,
    /// Every request, each after the one that it goes on from.
    pub order: Vec<u32>,
    /// `None` for an item whose request is not there.
    pub request_of_item: Vec<Option<u32>>,
}

impl Chains {
    pub fn of(tables: &Tables) -> Self {
        let mut by_id = HashMap::<&Text, u32>::with_capacity(tables.requests.len());
        by_id.extend(tables.requests.iter().map(|row| &row.message_id).zip(0..));
        let previous_of = |row: &Request| by_id.get(row.previous_message_id.as_ref()?).copied();
        let mut request_of_item = Vec::with_capacity(tables.context_items.len());
        for items in tables.context_items.chunk_by(|a, b| a.message_id == b.message_id) {
            request_of_item.extend(std::iter::repeat_n(by_id.get(&items[0].message_id).copied(), items.len()));
        }
        let mut previous: Vec<_> = tables.requests.iter().map(previous_of).collect();
        Self { order: parents_first(&mut previous), previous, request_of_item }
    }

    /// For each request, its own items.
    pub fn own_items<'t>(&self, tables: &'t Tables) -> Vec<Vec<&'t ContextItem>> {
        let mut own = vec![Vec::new(); self.previous.len()];
        for (item, request) in tables.context_items.iter().zip(&self.request_of_item) {
            request.inspect(|request| own[*request as usize].push(item));
        }
        own
    }

    /// All that a request holds, with one item for each sender and position.
    pub fn held_by(&self, request: u32, own_items: &[Vec<&ContextItem>]) -> Vec<ContextItem> {
        let mut sums = BTreeMap::<(Sender, Position), (i64, i64)>::new();
        for at in std::iter::successors(Some(request), |at| self.previous[*at as usize]) {
            for item in &own_items[at as usize] {
                let position = if at == request { item.position } else { item.position.later() };
                let sum = sums.entry((item.sender(), position)).or_default();
                *sum = (sum.0 + item.units, sum.1 + item.tokens);
            }
        }
        let item = |((sender, position), (units, tokens)): ((Sender, _), _)| sender.item(position, units, tokens);
        sums.into_iter().map(item).filter(|item| item.tokens != 0).collect()
    }

    /// The request's own items or, where it is parted from the one before it, all that it held.
    pub fn items_of(
        &self,
        at: usize,
        request: &Request,
        loses_its_start: bool,
        own_items: &[Vec<&ContextItem>],
    ) -> Vec<ContextItem> {
        if !loses_its_start {
            return own_items[at].iter().copied().cloned().collect();
        }
        let held = self.held_by(at as u32, own_items).into_iter();
        held.map(|item| ContextItem { message_id: request.message_id.clone(), ..item }).collect()
    }
}

/// Every node of a forest, each after its parent. A circle, which only damage makes, is broken.
pub fn parents_first(parents: &mut [Option<u32>]) -> Vec<u32> {
    let (mut order, mut first_reached_from) = (Vec::with_capacity(parents.len()), vec![None; parents.len()]);
    for start in 0..parents.len() as u32 {
        let (from, mut next) = (order.len(), Some(start));
        while let Some(node) = next.filter(|node| first_reached_from[*node as usize].is_none()) {
            first_reached_from[node as usize] = Some(start);
            order.push(node);
            next = parents[node as usize];
        }
        if next.is_some_and(|node| first_reached_from[node as usize] == Some(start)) {
            parents[order[order.len() - 1] as usize] = None;
        }
        order[from..].reverse();
    }
    order
}

impl Tables {
    /// A request that stays, and goes on from one that does not, takes over all that it held.
    pub fn retain_requests(&mut self, keeps: impl Fn(&Request) -> bool) {
        let (chains, is_kept) = (Chains::of(self), Vec::from_iter(self.requests.iter().map(keeps)));
        let loses_its_start = |at: usize| chains.previous[at].is_some_and(|previous| !is_kept[previous as usize]);
        let (own_items, mut items) = (chains.own_items(self), Vec::new());
        for (at, request) in self.requests.iter().enumerate().filter(|(at, _)| is_kept[*at]) {
            items.extend(chains.items_of(at, request, loses_its_start(at), &own_items));
        }
        self.context_items = items;
        for (at, request) in self.requests.iter_mut().enumerate() {
            request.previous_message_id.take_if(|_| loses_its_start(at));
        }
        let mut is_kept = is_kept.iter();
        self.requests.retain(|_| is_kept.next() == Some(&true));
    }
}
