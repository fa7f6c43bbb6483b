//! Finds which of a cell's requests a bill holds: a set whose prompts add up to the bill's, to the token.
//!
//! Only sets that a bill has a cause to hold are tried. Among all sets, one would fit by chance.

use crate::model::Text;
use crate::reconcile::charges::{Charge, ChargeKind, usage_of, usd_of};
use crate::reconcile::row::{Explanation, Reason};
use crate::reconcile::usage::Usage;
use crate::text::time::Zone;
use crate::text::words::counted;
use std::collections::BTreeMap;

pub const FROM_PROGRESS: &str =
    "subagents that are known only from `progress` records, which this report does not read";

pub struct Subset<'a> {
    /// A charge that the bill has twice is here twice.
    pub held: Vec<&'a Charge<'a>>,
    /// What the bill lacks or repeats.
    pub differences: Vec<Explanation>,
}

type Test = fn(&Charge) -> bool;

/// What a bill may not count at all, each with those before it.
const UNCOUNTED: [(Test, Reason, &str); 4] = [
    (|it| it.kind == ChargeKind::SideCalls, Reason::SideCalls, "the client's totals hold them, and the bill does not"),
    (|it| it.is_from_progress, Reason::NotInBill, FROM_PROGRESS),
    (|it| it.kind == ChargeKind::Advisor, Reason::SideCalls, "an advisor, which the bill does not count"),
    (|it| it.request.is_some_and(|row| row.agent_id.is_some()), Reason::NotInBill, "the requests of subagents"),
];

type Owner = for<'c> fn(&'c Charge<'c>) -> Option<&'c Text>;

/// What a bill may lack one of, or hold only one of.
const OWNERS: [(Owner, &str); 4] = [
    (|it| Some(it.session), "session"),
    (|it| it.folder.as_ref(), "project"),
    (|it| it.request?.agent_id.as_ref(), "subagent"),
    (|it| Some(&it.request?.message_id), "response"),
];

/// `may_repeat` is for a bill that is made from transcripts, which hold copies. `zone` is for times in the evidence.
pub fn find<'a>(billed: Usage, charges: &[&'a Charge<'a>], may_repeat: bool, zone: Zone) -> Option<Subset<'a>> {
    let mut bases = vec![Subset { held: charges.to_vec(), differences: Vec::new() }];
    for (is_uncounted, reason, evidence) in UNCOUNTED {
        let last = &bases[bases.len() - 1];
        if last.held.iter().any(|charge| is_uncounted(charge)) {
            bases.push(last.without(|_, charge| is_uncounted(charge), reason, evidence.to_owned()));
        }
    }
    if let Some(at) = bases.iter().position(|base| base.equals(billed)) {
        return Some(bases.swap_remove(at));
    }
    bases.iter().find_map(|base| {
        let repeated = || may_repeat.then(|| base.with_repeats(billed)).flatten();
        base.one_stretch(billed, zone).or_else(|| base.by_owner(billed)).or_else(repeated)
    })
}

impl<'a> Subset<'a> {
    fn equals(&self, billed: Usage) -> bool {
        let own = usage_of(&self.held);
        match self.held.iter().all(|charge| charge.request.is_some()) {
            true => own.prompt() == billed.prompt(),
            false => own.prompt_tokens() == billed.prompt_tokens(),
        }
    }

    fn without(&self, is_left_out: impl Fn(usize, &'a Charge<'a>) -> bool, reason: Reason, evidence: String) -> Self {
        let (mut held, mut left_out) = (Vec::new(), Vec::new());
        for (at, charge) in self.held.iter().enumerate() {
            if is_left_out(at, charge) { &mut left_out } else { &mut held }.push(*charge);
        }
        let lack = Explanation { reason, usd: -usd_of(&left_out), evidence };
        Self { held, differences: self.differences.iter().cloned().chain([lack]).collect() }
    }

    /// A bill that was saved during its last period, or was asked for a part of one.
    fn one_stretch(&self, billed: Usage, zone: Zone) -> Option<Self> {
        let (mut first, mut sum) = (0, Usage::default());
        for (last, charge) in self.held.iter().enumerate() {
            sum = sum + charge.usage;
            while sum.prompt_tokens() > billed.prompt_tokens() {
                sum = sum - self.held[first].usage;
                first += 1;
            }
            if first <= last && sum.prompt() == billed.prompt() {
                let [from, to] = [first, last].map(|at| zone.minute(self.held[at].time));
                let rest = counted(self.held.len() - (last + 1 - first), "other");
                let evidence = format!("it holds the requests from {from} to {to}, and lacks {rest}");
                return Some(self.without(|at, _| at < first || at > last, Reason::NotInBill, evidence));
            }
        }
        None
    }

    fn by_owner(&self, billed: Usage) -> Option<Self> {
        let lacking = usage_of(&self.held) - billed;
        OWNERS.iter().find_map(|(owner_of, noun)| {
            let mut sums = BTreeMap::<&Text, Usage>::new();
            for (owner, charge) in self.held.iter().filter_map(|charge| Some((owner_of(charge)?, charge))) {
                sums.entry(owner).and_modify(|sum| *sum = *sum + charge.usage).or_insert(charge.usage);
            }
            let with =
                |usage: Usage| sums.iter().find(|(_, sum)| sum.prompt() == usage.prompt()).map(|(name, _)| *name);
            let (name, is_held) = with(lacking).map(|name| (name, false)).or_else(|| Some((with(billed)?, true)))?;
            let evidence = format!("it {} the {noun} {name}", if is_held { "holds only" } else { "lacks" });
            Some(self.without(|_, charge| (owner_of(charge) == Some(name)) != is_held, Reason::NotInBill, evidence))
        })
    }

    /// ccusage tells copies apart by a `requestId`, which gateways and some releases do not write.
    fn with_repeats(&self, billed: Usage) -> Option<Self> {
        let surplus = (billed - usage_of(&self.held)).prompt();
        let in_forks: Usage = self.held.iter().map(|charge| charge.usage.times(charge.copies)).sum();
        let alike: Vec<&Charge> = self.held.iter().copied().filter(|it| it.usage.prompt() == surplus).collect();
        let (repeats, evidence): (Vec<(&Charge, i64)>, String) = match alike[..] {
            _ if in_forks.prompt() == surplus => (
                self.held.iter().map(|it| (*it, it.copies)).collect(),
                "forks' copies of their parents' requests".to_owned(),
            ),
            // Without cached tokens, a request's size is too plain to know it by.
            [one] if one.usage.cache_write + one.usage.cache_read > 0 && self.held.len() > 1 => {
                (vec![(one, 1)], format!("the surplus is the prompt of the response {}", one.request?.message_id))
            }
            _ => return None,
        };
        let repeats: Vec<&Charge> = repeats.into_iter().flat_map(|(it, times)| vec![it; times as usize]).collect();
        let twice = Explanation { reason: Reason::CountedTwice, usd: usd_of(&repeats), evidence };
        let differences = self.differences.iter().cloned().chain([twice]).collect();
        Some(Self { held: [&self.held[..], &repeats].concat(), differences })
    }
}
