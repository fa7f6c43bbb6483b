//! Joining stored tables with newer ones, so that nothing is lost and nothing counts twice.

use crate::model::name_hash::{UNKNOWN_PROGRAM, get_name_hash, split_hashed_name};
use crate::model::redact::{file_key, public_model, stand_in};
use crate::model::{
    Cause, ContextItem, Delivery, DeliveryCopy, DeliveryId, HookRuns, Outcome, Request, SavedFile, Session, SideCall,
    Source, Tables, Text,
};
use crate::scan::shared_ids::SEPARATOR;
use crate::spend::carry::CarryCost;
use foldhash::{HashMap, HashSet};
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::path::Path;

/// What each delivery cost in the requests that the stored tables lack.
pub type Unstored = HashMap<DeliveryId, CarryCost>;

impl Tables {
    /// Adds `newer`. A scan can say which of its carrying is `unstored`; between two exports that
    /// is unknown, and a delivery takes the larger of its two counts.
    pub(super) fn merge(&mut self, mut newer: Self, unstored: &Unstored) {
        if *self == Self::default() {
            *self = newer;
            return;
        }
        if newer == Self::default() {
            return;
        }
        unify_names(self.iter_hook_names_mut().chain(newer.iter_hook_names_mut()));
        unify_names(self.iter_hook_labels_mut().chain(newer.iter_hook_labels_mut()));
        self.safe_names.extend(std::mem::take(&mut newer.safe_names));
        self.drop_rows_that_a_record_explains(&mut newer);
        newer.drop_rows_that_a_record_explains(self);
        // A row keeps its first session, unless another export saw both that fork and its parent.
        let (stored_sessions, newer_sessions) = (self.session_ids(), newer.session_ids());
        let is_export = newer.read_files.is_empty();
        let is_fork_of = |stored: &Text, new: &Text| {
            is_export && stored != new && newer_sessions.contains(stored) && !stored_sessions.contains(new)
        };

        let mut copies = newer.copies;
        let mut stored_only_senders = HashSet::default();
        let merge_rows = |stored: &mut Delivery, mut new: Delivery| {
            if is_fork_of(&stored.session_id, &new.session_id) {
                std::mem::swap(stored, &mut new);
            }
            let Delivery { delivery_id, recovered, .. } = new;
            if stored.session_id != new.session_id && new.source == Source::Hook {
                copies.push(DeliveryCopy { delivery_id, session_id: new.session_id.clone(), recovered });
            }
            let new_sender = (new.label.clone(), new.plugin.clone());
            merge_delivery(stored, new, unstored.get(&delivery_id).copied().unwrap_or_default());
            let sender = (stored.label.clone(), stored.plugin.clone());
            if sender != new_sender {
                stored_only_senders.insert(sender);
            }
        };
        upsert(&mut self.deliveries, newer.deliveries, |row| row.delivery_id, merge_rows);
        self.merge_copies(copies);

        self.merge_requests(newer.requests, newer.context_items, &stored_only_senders, is_fork_of);
        let call = |row: &SideCall| (row.session_id.clone(), row.time, public_model(&row.model));
        let merge_calls = |stored: &mut SideCall, new: SideCall| {
            let machine = stored.machine.take().or(new.machine.clone());
            *stored = SideCall { machine, cost_usd: new.cost_usd.or(stored.cost_usd), ..new };
        };
        upsert(&mut self.side_calls, newer.side_calls, call, merge_calls);
        let is_later = |stored: &Session, new: &Session| new.last_time >= stored.last_time;
        upsert(&mut self.sessions, newer.sessions, |row| row.session_id.clone(), replace_if(is_later));
        self.merge_hook_runs(newer.hook_runs);
        upsert(&mut self.sections, newer.sections, |row| (row.delivery_id, row.start_units), replace);
        let keeps_delivery =
            |stored: &SavedFile, new: &SavedFile| new.delivery_id.is_some() || stored.delivery_id.is_none();
        upsert(&mut self.saved_files, newer.saved_files, |row| file_key(&row.path), replace_if(keeps_delivery));

        // By their stand-ins, since one side may be redacted.
        let rescanned = self.sessions.iter().filter(|row| newer_sessions.contains(&row.session_id));
        let rescanned: HashSet<_> =
            rescanned.filter_map(|row| Some(stand_in("project", row.project.as_ref()?))).collect();
        self.declared_hooks.retain(|row| !rescanned.contains(&stand_in("project", &row.project)));
        self.declared_hooks.extend(newer.declared_hooks);

        // A torn last line mends itself as the session goes on, so a file's new problems replace its old ones.
        let reread = newer.problems.iter().map(|row| &row.file).chain(&newer.read_files);
        let reread: HashSet<Text> = reread.map(|path| file_key(path)).collect();
        // A directory that could not be listed is no problem once a file in it has been read.
        let listed_directories: HashSet<&Path> =
            newer.read_files.iter().flat_map(|path| Path::new(&**path).ancestors()).collect();
        self.problems.retain(|row| {
            !reread.contains(&file_key(&row.file)) && !listed_directories.contains(Path::new(&*row.file))
        });
        self.problems.extend(newer.problems);
        self.read_files.extend(newer.read_files);
    }

    /// A request's items go with its row, unless the new ones no longer name a sender. `stored_only_senders` has the
    /// label and plugin of each delivery whose sender only the stored row knows.
    fn merge_requests(
        &mut self,
        newer: Vec<Request>,
        items: Vec<ContextItem>,
        stored_only_senders: &HashSet<(Text, Option<Text>)>,
        is_fork_of: impl Fn(&Text, &Text) -> bool,
    ) {
        // An older release made one row of all of a gateway's responses.
        let shared_ids: HashSet<&str> =
            newer.iter().filter_map(|row| Some(row.message_id.rsplit_once(SEPARATOR)?.0)).collect();
        if !shared_ids.is_empty() {
            self.retain_requests(|row| !shared_ids.contains(&*row.message_id));
        }
        let new_plugins: HashSet<_> =
            items.iter().filter_map(|item| Some((&item.message_id, item.plugin.as_ref()?))).collect();
        let loses_sender = |item: &&ContextItem| {
            let lacks_plugin =
                item.plugin.as_ref().is_some_and(|plugin| !new_plugins.contains(&(&item.message_id, plugin)));
            lacks_plugin
                || (!stored_only_senders.is_empty()
                    && stored_only_senders.contains(&(item.label.clone(), item.plugin.clone())))
        };
        let keeps_stored_items: HashSet<Text> =
            self.context_items.iter().filter(loses_sender).map(|item| item.message_id.clone()).collect();
        let (mut replaced, mut refused) = (HashSet::default(), HashSet::default());
        let merge_rows = |stored: &mut Request, mut new: Request| {
            let known = |row: &Request| (row.output_tokens, row.cost_usd.is_some(), row.advisor_cost_usd.is_some());
            let is_fuller = is_fork_of(&stored.session_id, &new.session_id)
                || (stored.session_id == new.session_id && known(&new) >= known(stored));
            let machine = stored.machine.clone().or(new.machine.clone());
            if is_fuller && (new.has_items() || !stored.has_items()) {
                if keeps_stored_items.contains(&new.message_id) {
                    // Items add to those of the previous request, so the link must stay with them.
                    new.previous_message_id = stored.previous_message_id.take();
                    refused.insert(new.message_id.clone());
                } else {
                    replaced.insert(new.message_id.clone());
                }
                fill_null(&mut new.agent_type, stored.agent_type.take());
                fill_null(&mut new.plugin, stored.plugin.take());
                *stored = new;
            } else {
                refused.insert(new.message_id);
            }
            stored.machine = machine;
        };
        upsert(&mut self.requests, newer, |row| row.message_id.clone(), merge_rows);
        self.context_items.retain(|item| !replaced.contains(&item.message_id));
        self.context_items.extend(items.into_iter().filter(|item| !refused.contains(&item.message_id)));
    }

    fn session_ids(&self) -> HashSet<Text> {
        self.sessions.iter().map(|row| row.session_id.clone()).collect()
    }

    fn merge_hook_runs(&mut self, newer: Vec<HookRuns>) {
        // An older redacted export holds a command that has secrets under the stand-in for its unmasked form.
        let renamed: HashSet<(&Text, &Text)> =
            newer.iter().flat_map(|row| row.unmasked_stand_ins.iter().map(|name| (&row.session_id, name))).collect();
        self.hook_runs.retain(|row| !renamed.contains(&(&row.session_id, &row.name)));
        let hook = |row: &HookRuns| (row.session_id.clone(), row.event.clone(), stand_in("name", &row.name));
        let ran_as_often = |stored: &HookRuns, new: &HookRuns| new.runs >= stored.runs;
        upsert(&mut self.hook_runs, newer, hook, replace_if(ran_as_often));
    }

    fn merge_copies(&mut self, newer: Vec<DeliveryCopy>) {
        let most_read =
            |stored: &mut DeliveryCopy, new: DeliveryCopy| stored.recovered = stored.recovered.max(new.recovered);
        upsert(&mut self.copies, newer, |row| (row.delivery_id, row.session_id.clone()), most_read);
        let first_sessions: HashSet<_> = self.deliveries.iter().map(|row| (row.delivery_id, &row.session_id)).collect();
        self.copies.retain(|row| !first_sessions.contains(&(row.delivery_id, &row.session_id)));
    }

    /// A saved file makes a row of its own when its transcript is gone, or not yet written.
    /// If `self` ties that file to a record, the row in `other` is that delivery over again.
    fn drop_rows_that_a_record_explains(&self, other: &mut Self) {
        let recorded = self.deliveries.iter().filter(|row| row.line.is_some());
        let explained: HashSet<_> = recorded.filter_map(|row| row.saved_path.as_deref().map(file_key)).collect();
        let repeats =
            other.deliveries.extract_if(.., |row| row.line.is_none() && explained.contains(&file_key(&row.file)));
        let dropped: HashSet<_> = repeats.map(|row| row.delivery_id).collect();
        other.sections.retain(|row| !dropped.contains(&row.delivery_id));
        other.saved_files.retain(|row| row.delivery_id.is_none_or(|id| !dropped.contains(&id)));
    }
}

/// One hook can be named in full, by its program and hash, or by its hash alone. Every row gets the most complete form.
fn unify_names<'a>(cells: impl Iterator<Item = &'a mut Text>) {
    let get_rank = |name: &Text| {
        split_hashed_name(name).map_or(2, |(program, _)| u8::from(program.split(' ').next() != Some(UNKNOWN_PROGRAM)))
    };
    let cells: Vec<(u64, &mut Text)> = cells.map(|name| (get_name_hash(name), name)).collect();
    let mut preferred_names = HashMap::<u64, Text>::default();
    for (hash, name) in &cells {
        let preferred = preferred_names.entry(*hash).or_insert_with(|| (*name).clone());
        if get_rank(name) > get_rank(preferred) {
            *preferred = (*name).clone();
        }
    }
    for (hash, name) in cells.into_iter().filter(|(_, name)| split_hashed_name(name).is_some()) {
        *name = preferred_names[&hash].clone();
    }
}

fn merge_delivery(stored: &mut Delivery, new: Delivery, unstored: CarryCost) {
    let requests = stored.requests + unstored.requests;
    let unpriced = stored.unpriced_requests + unstored.unpriced_requests;
    let new_counts_all = new.requests > requests || (new.requests == requests && new.unpriced_requests <= unpriced);
    let carrying = if new_counts_all {
        (new.requests, new.unpriced_requests, new.cost_usd)
    } else {
        // Some of the requests' transcripts are gone, so the new ones are added to the stored sum.
        let priced_since = (unstored.cost_usd > 0.0 && stored.requests == stored.unpriced_requests).then_some(0.0);
        let cost = stored.cost_usd.or(priced_since).filter(|_| requests > unpriced || requests == 0);
        (requests, unpriced, cost.map(|cost| cost + unstored.cost_usd))
    };
    let last_request_time = stored.last_request_time.max(new.last_request_time);
    if stored.session_id == new.session_id {
        keep_what_is_known(stored, new);
    }
    (stored.requests, stored.unpriced_requests, stored.cost_usd) = carrying;
    stored.last_request_time = last_request_time;
}

/// Evidence ages: a transcript or a saved file is deleted, and settings change.
fn knows_less(new: &Delivery, stored: &Delivery) -> bool {
    // An older format calls some texts whole, and gives them a size, where a newer one finds a cut.
    if stored.is_from_older_export && !new.is_from_older_export && stored.outcome == Outcome::Whole {
        return false;
    }
    let forgot = |knows: fn(&Delivery) -> bool| knows(stored) && !knows(new);
    forgot(|row| row.outcome != Outcome::Unknown && row.cause != Some(Cause::NoRequest))
        || forgot(|row| row.emitted_units.is_some())
        || forgot(|row| row.time.is_some())
        // Only the skill's file shows this loss, and only until the user mends it.
        || forgot(|row| row.cause == Some(Cause::InvalidFrontMatter))
        || forgot(|row| !row.is_from_older_export)
}

/// Keeps the row that knows more, and fills it in from the one that is dropped.
fn keep_what_is_known(row: &mut Delivery, new: Delivery) {
    let takes_new = !knows_less(&new, row);
    let dropped = if takes_new { std::mem::replace(row, new) } else { new };
    // Of two inferred names, the one from the earlier day's settings is the likelier.
    let was_inferred_earlier = takes_new && row.is_inferred() && dropped.is_inferred();
    let stored_knows_origin = takes_new && dropped.plugin.is_some() && dropped.declared_in.is_some();
    if stored_knows_origin || (row.plugin.is_none() && row.declared_in.is_none() && row.marketplace.is_none()) {
        row.copy_origin(&dropped);
    }
    if row.plugin == dropped.plugin {
        fill_null(&mut row.plugin_version, dropped.plugin_version);
        fill_null(&mut row.marketplace, dropped.marketplace);
        fill_null(&mut row.path, dropped.path);
        fill_null(&mut row.skill_owner, dropped.skill_owner);
    }
    if dropped.name.is_some() && dropped.source == row.source && (row.name.is_none() || was_inferred_earlier) {
        (row.name, row.attribution, row.label) = (dropped.name, dropped.attribution, dropped.label);
    }
    row.recovered = row.recovered.max(dropped.recovered);
    if dropped.rescued_units > row.rescued_units {
        (row.rescued_units, row.is_loss) = (dropped.rescued_units, dropped.is_loss);
    }
    row.read_back_units = row.read_back_units.max(dropped.read_back_units);
    row.reads_back = row.reads_back.or(dropped.reads_back);
}

fn fill_null<T>(cell: &mut Option<T>, fallback: Option<T>) {
    if cell.is_none() {
        *cell = fallback;
    }
}

fn replace<R>(stored: &mut R, new: R) {
    *stored = new;
}

fn replace_if<R>(is_better: impl Fn(&R, &R) -> bool) -> impl Fn(&mut R, R) {
    move |stored, new| {
        if is_better(stored, &new) {
            *stored = new;
        }
    }
}

fn upsert<R, K: Hash + Eq>(rows: &mut Vec<R>, newer: Vec<R>, key: impl Fn(&R) -> K, mut merge: impl FnMut(&mut R, R)) {
    let mut places: HashMap<K, usize> = rows.iter().map(&key).zip(0..).collect();
    for row in newer {
        match places.entry(key(&row)) {
            Entry::Occupied(place) => merge(&mut rows[*place.get()], row),
            Entry::Vacant(place) => {
                place.insert(rows.len());
                rows.push(row);
            }
        }
    }
}
