//! Divides each request's input, in full, among its senders.
//!
//! The API counts each request's input, so the growth from one request to the next is measured. `arrivals` finds what
//! came between the two, and `heads` what changed in the tools and the system prompt. Their estimates only `divide` that
//! growth, into an `item` for each of the `senders`. `held` knows what a context holds, for when something leaves it.

mod arrivals;
mod divide;
mod heads;
mod held;
mod item;
mod senders;

pub use item::{Account, Item, Step};
pub use senders::Senders;

use super::requests::Answer;
use crate::client::models::vocabulary;
use crate::delivery::anchor::Anchor;
use crate::delivery::draft::Draft;
use crate::delivery::judge::Judge;
use crate::model::{Part, Position};
use crate::text::tokens::Vocabulary;
use arrivals::{Arrivals, Gap};
use heads::Heads;
use held::Held;
use item::tokens_of;

/// Most are skills.
const USUAL_SENDERS: usize = 200;

/// `anchors` has one for each of `drafts`, whose tokens are counted already.
pub fn of(judge: &Judge, drafts: &[Draft], anchors: &[Anchor], answers: &[Answer]) -> Account {
    let arrivals = Arrivals::new(judge, drafts, anchors, answers);
    let mut builder = Builder {
        judge,
        answers,
        vocabularies: vocabularies(answers),
        heads: Heads::of(judge, answers),
        senders: Senders::with_capacity(drafts.len().min(USUAL_SENDERS)),
        held: Held::default(),
        account: Account { steps: vec![Step::default(); answers.len()], ..Account::default() },
    };
    for &node in &judge.tree().order {
        if let Some(answer) = arrivals.request_at(node) {
            let gap = arrivals.before(node, builder.vocabularies[answer as usize], &mut builder.senders);
            builder.add(answer, gap);
        }
    }
    // A scan holds the accounts of all transcripts at once.
    builder.account.items.shrink_to_fit();
    Account { senders: builder.senders.list, ..builder.account }
}

/// Another maker's model has its own vocabulary. There the estimates are only weights.
fn vocabularies(answers: &[Answer]) -> Vec<Vocabulary> {
    let runs = answers.chunk_by(|a, b| a.response.model == b.response.model);
    let of_run = |run: &[Answer]| vec![vocabulary(&run[0].response.model).unwrap_or(Vocabulary::Older); run.len()];
    runs.flat_map(of_run).collect()
}

struct Builder<'a, 'e> {
    judge: &'a Judge<'e>,
    answers: &'a [Answer<'e>],
    vocabularies: Vec<Vocabulary>,
    heads: Heads<'e>,
    senders: Senders,
    held: Held,
    account: Account,
}

impl Builder<'_, '_> {
    fn add(&mut self, answer: u32, gap: Gap) {
        let mut step = Step { previous: gap.previous, thinking: gap.thinking, ..Step::default() };
        let mut items = match gap.previous {
            Some(previous) => self.go_on(answer, previous, gap, &mut step),
            None => self.open(answer, gap, &mut step),
        };
        items.sort_by_key(|item| (item.sender, item.position));
        let start = self.account.items.len() as u32;
        for same in items.chunk_by(|a, b| (a.sender, a.position) == (b.sender, b.position)) {
            let units = same.iter().fold(0, |sum: i32, item| sum.saturating_add(item.units));
            self.account
                .items
                .extend(Some(Item { units, tokens: tokens_of(same), ..same[0] }).filter(|it| it.tokens != 0));
        }
        self.account.steps[answer as usize] = Step { items: start..self.account.items.len() as u32, ..step };
    }

    /// The first request of a context.
    fn open(&mut self, answer: u32, Gap { mut arrivals, .. }: Gap, step: &mut Step) -> Vec<Item> {
        let Some(head) = self.heads.of_answer(answer) else {
            let rest = self.senders.item(Part::Opening, "system prompt and tools", Position::System);
            return divide::leaving_a_rest(self.prompt(answer), &arrivals, rest);
        };
        step.has_head = true;
        let vocabulary = self.vocabularies[answer as usize];
        arrivals.extend(head.pieces.iter().map(|(_, piece)| self.senders.of_head(piece, vocabulary)));
        // A subagent can start from a copy of its parent's context, which its own transcript does not hold.
        let entry = &self.judge.transcript.entries[self.answers[answer as usize].node as usize];
        let rest = match entry.origin.agent {
            Some(_) => self.senders.item(Part::Opening, "the parent's context", Position::Earlier),
            None => self.unexplained(),
        };
        divide::by_estimates(self.prompt(answer), &arrivals, rest)
    }

    fn go_on(&mut self, answer: u32, previous: u32, mut gap: Gap, step: &mut Step) -> Vec<Item> {
        let (before, change) = (&self.account.steps[previous as usize], self.heads.change(previous, answer));
        (step.tools_changed, step.system_changed) = (change.of_tools, change.of_system);
        (step.has_head, step.thinking) = (before.has_head, before.thinking + gap.thinking);
        let vocabulary = self.vocabularies[answer as usize];
        if step.has_head {
            gap.arrivals.extend(change.added.iter().map(|piece| self.senders.of_head(piece, vocabulary)));
            gap.cleared.extend(change.removed.iter().map(|piece| self.senders.of_head(piece, vocabulary).item));
        }
        let growth = self.prompt(answer) - self.prompt(previous);
        let counts_anew = vocabulary != self.vocabularies[previous as usize];
        let is_short = growth < divide::expected(&gap.arrivals) - divide::slack(&gap.arrivals) || growth < 0;

        let mut items = Vec::new();
        if counts_anew || is_short || !gap.cleared.is_empty() {
            self.held.move_to(previous, &self.account);
            items.extend(gap.cleared.iter().map(|gone| self.held.remove(gone)));
            let growth = growth - tokens_of(&items);
            if counts_anew {
                items.extend(self.held.count_anew(growth - divide::expected(&gap.arrivals)));
            } else {
                items.extend(self.shrink(growth, &mut gap, step));
            }
            self.held.restore(&items);
        }
        let is_a_message = |item: &Item| item.position == Position::Earlier && item.tokens < 0;
        step.messages_changed = change.of_messages || items.iter().any(is_a_message);
        let mut arrived = divide::by_estimates(growth - tokens_of(&items), &gap.arrivals, self.unexplained());
        arrived.append(&mut items);
        arrived
    }

    /// What must have left, if `growth` is too small for what arrived. Some models drop their earlier thinking, and the
    /// client can clear old results with no record.
    fn shrink(&mut self, growth: i64, gap: &mut Gap, step: &mut Step) -> Vec<Item> {
        let (mut items, missing) = (Vec::new(), divide::expected(&gap.arrivals) - growth);
        // A little that is missing is an error of the estimates, and not the end of much thinking.
        if missing > divide::slack(&gap.arrivals) && missing > gap.thinking.min(step.thinking) / 2 && step.thinking > 0
        {
            // The size of the thinking is itself an estimate.
            let dropped = missing.min(step.thinking + step.thinking / 10);
            let never_came = dropped.min(gap.thinking);
            gap.drop_thinking(never_came, &self.senders.list);
            items = self.held.take(dropped - never_came, Some(Part::Replies), &self.senders.list);
            step.thinking = (step.thinking - dropped).max(0);
        }
        if growth - tokens_of(&items) < divide::least_believable(&gap.arrivals) {
            for part in [Some(Part::Unexplained), Some(Part::ToolResults), None] {
                let missing = divide::expected(&gap.arrivals) - (growth - tokens_of(&items));
                items.extend(self.held.take(missing, part, &self.senders.list));
            }
        }
        items
    }

    fn unexplained(&mut self) -> Item {
        self.senders.item(Part::Unexplained, "unexplained", Position::New)
    }

    fn prompt(&self, answer: u32) -> i64 {
        self.answers[answer as usize].prompt_tokens() as i64
    }
}
