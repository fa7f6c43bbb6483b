//! Finds each text's hook in today's settings: its name where no record gives that, and its plugin and files.
//!
//! Many hooks can fit one text, since a record may name no hook and plugins share commands. Then the hook whose files
//! hold the text's words is taken, and failing that the only one that is left. Otherwise the sender stays unknown.

use super::firings::Firings;
use super::phrases::holders;
use crate::client::hook_errors::named_program;
use crate::client::plugins::ROOT_VARIABLE;
use crate::delivery::draft::Draft;
use crate::delivery::judge::Judge;
use crate::delivery::project::{Project, Sender, name_plugin};
use crate::model::{Attribution, Cause, Channel, Delivery, Text};
use crate::setup::places::locate;
use crate::setup::plugins::Plugin;
use crate::transcript::discover::path_text;
use crate::transcript::entry::hook::RecordKind;
use foldhash::{HashMap, HashSet};

/// The event and the command of each hook that left its own record of a success.
type Recorded<'e> = HashSet<(&'e str, &'e str)>;

pub fn infer(judge: &Judge, drafts: &mut [Draft], firings: &Firings) {
    let Some(first) = drafts.first() else { return };
    let project = judge.project(first.entry);
    name_by_same_objection(drafts);
    let successes = judge.hooks.iter().filter(|(_, hook)| matches!(hook.kind, RecordKind::Success { .. }));
    let recorded: Recorded = successes.filter_map(|(_, hook)| Some((&*hook.event, hook.command.as_deref()?))).collect();
    let mut rivals = HashMap::<_, Vec<&mut Draft>>::default();
    for draft in drafts.iter_mut().filter(|_| project.has_any_hooks()) {
        // An objection can stand in two records, which are then no rivals.
        let record = (draft.row.channel == Some(Channel::Stderr)).then_some(draft.entry);
        let kind = draft.row.channel.filter(|channel| *channel == Channel::SystemMessage);
        rivals.entry((firings.of(draft), draft.row.name.clone(), kind, record)).or_default().push(draft);
    }
    for mut texts in rivals.into_values() {
        let candidates = candidates(judge, &project, texts[0], &recorded);
        share_out(judge, &mut texts, candidates);
    }
    for draft in drafts.iter_mut().filter(|draft| draft.row.is_mod == Some(true)) {
        attribute_to_mod(judge, &project, draft);
    }
    for row in drafts.iter_mut().map(|draft| &mut draft.row).filter(|row| row.declared_in.is_none()) {
        if let Some(name) = row.name.clone().filter(|_| row.plugin.is_none()) {
            row.copy_origin(&judge.cache.origin_in(&name));
        }
        take_from_error(judge, row);
        name_unsupported_tool(&project, row);
    }
}

/// One module can send any number of texts, so none is ruled out by having sent another.
fn attribute_to_mod(judge: &Judge, project: &Project, draft: &mut Draft) {
    let modules: Vec<&Sender> = project.get_modules().iter().collect();
    let mut candidates = holders(judge.cache, draft, &modules);
    if candidates.is_empty() {
        let is_candidate = |module: &&Sender| {
            module.is_enabled() && module.was_installed_at(draft.row.time) && module.mentions(&draft.row.label)
        };
        candidates = modules.into_iter().filter(is_candidate).collect();
    }
    if let [module] = candidates[..] {
        module.describe(&mut draft.row);
    } else if let Some(plugin) = plugin_of_all(&candidates) {
        name_plugin(&mut draft.row, plugin);
    }
}

/// The client's error does not say which `mcp_tool` hook it could not call. An `http` hook leaves no record at all.
fn name_unsupported_tool(project: &Project, row: &mut Delivery) {
    if row.cause != Some(Cause::UnsupportedType) || row.name.is_some() {
        return;
    }
    let calls_a_tool = |sender: &&Sender| sender.hook.unreachable_target().is_some_and(|it| !it.contains("://"));
    if let [only] = &project.candidates().filter(calls_a_tool).filter_map(Sender::as_row).collect::<Vec<_>>()[..] {
        (row.name, row.label, row.attribution) =
            (only.name.clone(), only.label.clone(), Some(Attribution::InferredFromSettings));
        row.copy_origin(only);
    }
}

/// A Stop hook's `reason` stands first in a message that does not name it, and then in a record that does.
fn name_by_same_objection(drafts: &mut [Draft]) {
    for at in 1..drafts.len() {
        let [first, second] = drafts.get_disjoint_mut([at - 1, at]).expect("they are two").map(|draft| &mut draft.row);
        let is_same =
            (first.channel, &first.event, &first.text_hash) == (second.channel, &second.event, &second.text_hash);
        if is_same && first.channel == Some(Channel::Stderr) && first.name.is_none() && second.name.is_some() {
            (first.name, first.label) = (second.name.clone(), second.label.clone());
            first.attribution = Some(Attribution::InferredFromText);
        }
    }
}

fn candidates<'p>(judge: &Judge, project: &'p Project, draft: &Draft, recorded: &Recorded) -> Vec<&'p Sender> {
    let row = &draft.row;
    let subject = match judge.transcript.entries[draft.entry].hook() {
        Some(hook) => hook.subject.clone(),
        None => draft.call.and_then(|call| judge.call(call)?.tool.clone()),
    };
    let fits = |sender: &&Sender| {
        row.event.as_deref() == Some(&sender.hook.event) && subject.as_ref().is_none_or(|it| sender.hook.matches(it))
    };
    let mut found: Vec<&Sender> = match &row.name {
        Some(name) => {
            let in_settings = by_command(project.senders.iter().filter(fits), name, &row.label);
            let in_front_matter =
                || by_command(project.senders_in_front_matter().iter().filter(fits), name, &row.label);
            if in_settings.is_empty() { in_front_matter() } else { in_settings }
        }
        None if row.cause == Some(Cause::UnsupportedType) => Vec::new(),
        None => {
            // A hook that names itself when it succeeds is not the one that leaves no name, unless it objects.
            let is_recorded = |sender: &Sender| {
                sender.hook.recorded_name().is_some_and(|name| recorded.contains(&(&sender.hook.event, name)))
            };
            let is_objection = row.channel.is_none_or(|channel| channel == Channel::Stderr);
            let could_be =
                |sender: &&Sender| Some(sender.hook.is_async) == row.is_async && (is_objection || !is_recorded(sender));
            let can_send = |sender: &&Sender| sender.hook.unreachable_target().is_none();
            project.candidates().filter(fits).filter(could_be).filter(can_send).collect()
        }
    };
    // A plugin that was installed later is another one, unless it was only installed again.
    found.retain(|sender| sender.was_installed_at(row.time) || !holders(judge.cache, draft, &[sender]).is_empty());
    // One command under two matchers runs once.
    let mut seen = HashSet::default();
    found.retain(|sender| {
        sender.hook.command.is_none() || seen.insert((&sender.hook.command, sender.hook.plugin_folder()))
    });
    found
}

/// A plugin's commands change from version to version, while its scripts keep their names.
fn by_command<'p>(senders: impl Iterator<Item = &'p Sender> + Clone, command: &Text, label: &Text) -> Vec<&'p Sender> {
    let exact: Vec<_> =
        senders.clone().filter(|sender| sender.name.as_ref().is_some_and(|name| name.command == *command)).collect();
    if !exact.is_empty() || !command.contains(ROOT_VARIABLE) {
        return exact;
    }
    let is_alike = |sender: &&Sender| {
        sender.hook.plugin.is_some() && sender.name.as_ref().is_some_and(|name| name.label == *label)
    };
    senders.filter(is_alike).collect()
}

/// `texts` are of one firing, and each of `candidates` can have sent one of them.
fn share_out(judge: &Judge, texts: &mut Vec<&mut Draft>, mut candidates: Vec<&Sender>) {
    if texts.len() > 1 || candidates.len() > 1 {
        // Of two that sent the same text, the user's own comes last: that is the one that they can remove.
        candidates.sort_by_key(|sender| sender.hook.plugin.is_none());
        let is_one_text = texts.len() == candidates.len()
            && texts.iter().all(|draft| draft.row.text_hash.is_some() && draft.row.text_hash == texts[0].row.text_hash);
        let mut common_plugin = HashMap::default();
        texts.retain_mut(|draft| {
            let holders = holders(judge.cache, draft, &candidates);
            let sender = match holders[..] {
                _ if is_one_text => candidates[0],
                [only] => only,
                _ => {
                    common_plugin.extend(plugin_of_all(&holders).map(|plugin| (draft.row.delivery_id, plugin)));
                    return true;
                }
            };
            attribute(&mut draft.row, sender);
            candidates.retain(|other| !std::ptr::eq(*other, sender));
            false
        });
        let has_enough_candidates = texts.len() <= candidates.len();
        for row in texts.iter_mut().map(|draft| &mut draft.row) {
            let by_elimination = plugin_of_all(&candidates).filter(|_| has_enough_candidates);
            common_plugin.get(&row.delivery_id).copied().or(by_elimination).inspect(|plugin| name_plugin(row, plugin));
        }
    }
    if let ([draft], [sender]) = (&mut texts[..], &candidates[..]) {
        attribute(&mut draft.row, sender);
    }
}

fn plugin_of_all<'p>(senders: &[&'p Sender]) -> Option<&'p Plugin> {
    let plugin = senders.first()?.hook.plugin.as_deref()?;
    senders.iter().all(|sender| sender.hook.plugin_folder() == Some(&plugin.folder)).then_some(plugin)
}

pub fn attribute(row: &mut Delivery, sender: &Sender) {
    let Some(name) = sender.name.clone() else { return };
    if row.name.is_none() {
        (row.name, row.label) = (Some(name.command.clone()), name.label);
        row.attribution = Some(Attribution::InferredFromSettings);
        row.event.get_or_insert_with(|| sender.hook.event.as_str().into());
    }
    sender.describe(row);
    if sender.hook.plugin.is_none() {
        row.name_plugin_by_path(&name.command);
    }
}

/// A shell's error has the script's real path. That finds a plugin which is not installed, as with `--plugin-dir`.
fn take_from_error(judge: &Judge, row: &mut Delivery) {
    let Some(reason) = row.reason.clone().filter(|_| row.cause.is_some_and(|cause| cause.is_failure_to_start())) else {
        return;
    };
    let Some(script) = named_program(&reason).filter(|program| program.contains(['/', '\\'])) else { return };
    row.path = Some(script.into());
    row.name_plugin_by_path(script);
    let command = row.name.as_deref().unwrap_or_default().replace(['"', '\'', '}'], "");
    let in_plugin = command.split(ROOT_VARIABLE).skip(1).filter_map(|rest| rest.split_whitespace().next());
    let root = in_plugin.filter_map(|inside| script.strip_suffix(inside)).next();
    let folder = root.filter(|_| row.plugin.is_none()).and_then(|root| locate(root, judge.file.config.as_deref()));
    if let Some(plugin) = folder.and_then(|folder| Plugin::in_folder(&folder).ok()?) {
        name_plugin(row, &plugin);
        let hooks = plugin.folder.join("hooks").join("hooks.json");
        row.declared_in = hooks.is_file().then(|| path_text(&hooks));
    }
}
