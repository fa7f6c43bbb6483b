//! What a row can be paired with: one text, or a sum of texts.
//!
//! Only the sums of an event invocation, a session or a day are built. Among all subsets, one would fit any amount.

use super::intervals::Interval;
use super::sizes::Sizes;
use crate::ledger::reading::DAY;
use crate::ledger::status::Status;
use crate::model::{Cause, Channel, Delivery, Outcome, Request, Source};
use crate::text::time::Zone;
use chrono::NaiveTime;
use foldhash::HashMap;
use std::hash::Hash;

/// In milliseconds. A hook can write its row when it starts, and then run until its timeout.
pub const MAX_HOOK_DURATION: i64 = 120_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Period {
    Text,
    Invocation,
    Session,
    Day,
}

pub struct Target<'a> {
    /// For a sum, this and `session` and `invocation` are those of its first text.
    pub delivery: &'a Delivery,
    pub session: usize,
    /// Equal for the texts of one invocation of an event.
    pub invocation: usize,
    /// The target indexes of its texts. A single text lists itself.
    pub texts: Vec<usize>,
    /// Each distinct sender, with its repository.
    pub senders: Vec<(usize, usize)>,
    /// This and `event` and `channel` are set if all its texts have the same value.
    pub repository: Option<usize>,
    pub event: Option<&'a str>,
    pub channel: Option<Channel>,
    pub sizes: Option<Sizes>,
    /// The status of a row that books all of it.
    pub status: Status,
    pub period: Period,
    /// The time of its record. For a text without a record, or a longer period, the whole session or day.
    pub interval: Interval,
    pub is_whole_invocation: bool,
}

impl Target<'_> {
    /// The client writes no record for a text that it drops as a repeat.
    pub fn is_untimed_repeat(&self) -> bool {
        self.period == Period::Text
            && self.delivery.line.is_none()
            && self.delivery.cause == Some(Cause::AlreadyInContext)
    }

    /// A hook's text of a known size, unless it was only displayed to the user.
    fn is_summable(&self) -> bool {
        let is_for_user = matches!(self.channel, Some(Channel::SystemMessage | Channel::Stderr));
        let is_display_only = is_for_user && self.delivery.outcome == Outcome::Nothing;
        self.delivery.source == Source::Hook && self.sizes.is_some() && !is_display_only
    }
}

/// Groups `items` by key. The groups, and the items in each, keep their input order.
pub fn group_by_key<T, K: Hash + Eq>(items: impl IntoIterator<Item = T>, get_key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let mut groups = Vec::<Vec<T>>::new();
    let mut group_indexes = HashMap::default();
    for item in items {
        let group_index = *group_indexes.entry(get_key(&item)).or_insert(groups.len());
        groups.resize_with(group_indexes.len(), Vec::new);
        groups[group_index].push(item);
    }
    groups
}

/// No record identifies an invocation. A new one starts when a hook sends a second text, after a response of the model,
/// or after [`MAX_HOOK_DURATION`]. `texts` must be sorted by time.
pub fn assign_invocations(texts: &mut [Target], requests: &[Request]) {
    let mut response_times = HashMap::<_, Vec<_>>::default();
    for request in requests {
        response_times.entry((&request.session_id, &request.agent_id)).or_default().push(request.time);
    }
    response_times.values_mut().for_each(|times| times.sort_unstable());
    let mut open_invocations = HashMap::<_, Vec<usize>>::default();
    for index in 0..texts.len() {
        let text = &texts[index];
        let delivery = text.delivery;
        let context = (&delivery.session_id, &delivery.agent_id);
        let times = response_times.get(&context).map_or(&[][..], Vec::as_slice);
        let response_count = times.partition_point(|time| *time < delivery.time);
        let members = open_invocations.entry((context, text.event, response_count)).or_default();
        let ends_invocation = |earlier: &Target| {
            let is_same_hook = earlier.senders == text.senders && earlier.channel == text.channel;
            let is_expired = !earlier.interval.add_margin(MAX_HOOK_DURATION).overlaps_with(text.interval);
            is_expired || (is_same_hook && earlier.delivery.line != delivery.line)
        };
        if delivery.source != Source::Hook || members.iter().any(|&earlier| ends_invocation(&texts[earlier])) {
            members.clear();
        }
        members.push(index);
        texts[index].invocation = members[0];
    }
}

/// Appends the sums of the texts in `targets`. Days are summed in each of `zones`.
pub fn add_sums(targets: &mut Vec<Target>, get_session_interval: impl Fn(usize) -> Interval, zones: &[Zone]) {
    let summable: Vec<usize> = (0..targets.len()).filter(|&text| targets[text].is_summable()).collect();
    for texts in group_by_key(summable.iter().copied(), |&text| targets[text].invocation) {
        let interval = targets[texts[texts.len() - 1]].interval;
        // If the invocation has several texts, the first sum that is added covers all of them.
        let whole = if texts.len() == 1 { texts[0] } else { targets.len() };
        add_period_sums(targets, &texts, Period::Invocation, interval);
        targets[whole].is_whole_invocation = true;
    }
    for texts in group_by_key(summable.iter().copied(), |&text| targets[text].session) {
        let interval = get_session_interval(targets[texts[0]].session);
        add_period_sums(targets, &texts, Period::Session, interval);
    }
    let mut days = Vec::new();
    for zone in zones {
        let get_date = |&text: &usize| targets[text].delivery.time.map(|time| zone.wall_clock(time).date());
        for texts in group_by_key(summable.iter().copied(), get_date) {
            let Some(date) = get_date(&texts[0]) else { continue };
            let Some(midnight) = zone.instants(date.and_time(NaiveTime::MIN)).into_iter().next() else { continue };
            days.push((midnight.timestamp_millis(), texts));
        }
    }
    days.sort();
    days.dedup();
    for (start, texts) in days {
        let mut subsets = group_by_key(texts.iter().copied(), |&text| targets[text].repository);
        if subsets.len() > 1 {
            subsets.push(texts);
        }
        for subset in subsets {
            add_period_sums(targets, &subset, Period::Day, Interval { start, end: start + DAY - 1 });
        }
    }
}

/// Sums all `texts`, those meant for the model, and those of each hook, event and channel.
fn add_period_sums(targets: &mut Vec<Target>, texts: &[usize], period: Period, interval: Interval) {
    if texts.len() < 2 {
        return;
    }
    let get_delivery = |text: &usize| targets[*text].delivery;
    // The client's telemetry sums by channel, without background hooks and refused replies.
    let is_in_telemetry = |text: &usize| {
        let is_refused = get_delivery(text).cause.is_some_and(|cause| cause.is_refusal() || cause == Cause::HookFailed);
        !is_refused && get_delivery(text).is_async != Some(true)
    };
    let all = texts.iter().copied();
    let mut subsets = vec![texts.to_vec()];
    subsets.push(all.clone().filter(|text| get_delivery(text).cause != Some(Cause::WrongChannel)).collect());
    subsets.extend(group_by_key(all.clone(), |text| &get_delivery(text).label));
    subsets.extend(group_by_key(all.clone(), |text| &get_delivery(text).event));
    subsets.extend(group_by_key(all.filter(is_in_telemetry), |text| get_delivery(text).channel));
    subsets.retain(|subset| subset.len() > 1);
    subsets.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
    subsets.dedup();
    for subset in subsets {
        let sum = build_sum(targets, subset, period, interval);
        targets.push(sum);
    }
}

fn build_sum<'a>(targets: &[Target<'a>], texts: Vec<usize>, period: Period, interval: Interval) -> Target<'a> {
    let members: Vec<&Target> = texts.iter().map(|&text| &targets[text]).collect();
    let first = &targets[texts[0]];
    let mut senders: Vec<_> = members.iter().map(|text| text.senders[0]).collect();
    senders.sort_unstable();
    senders.dedup();
    let sizes = members.iter().filter_map(|text| text.sizes).reduce(Sizes::add_sizes);
    let has_status = |status| members.iter().any(|text| text.status == status);
    let has_loss = has_status(Status::Overstated) || has_status(Status::NotDelivered);
    let is_loss_offset = sizes.is_some_and(|sum| sum.received_units.unwrap_or(0.0) + sum.read_back_units >= sum.units);
    let status = if members.iter().all(|text| text.status == first.status) {
        first.status
    } else if has_status(Status::Unverifiable) {
        Status::Unverifiable
    } else if has_status(Status::ReadBack) && (!has_loss || is_loss_offset) {
        Status::ReadBack
    } else {
        Status::Overstated
    };
    Target {
        repository: first.repository.filter(|_| members.iter().all(|text| text.repository == first.repository)),
        event: first.event.filter(|_| members.iter().all(|text| text.event == first.event)),
        channel: first.channel.filter(|_| members.iter().all(|text| text.channel == first.channel)),
        is_whole_invocation: false,
        senders,
        sizes,
        status,
        texts,
        period,
        interval,
        ..*first
    }
}
