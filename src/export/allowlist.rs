//! Reduces rows to what is known to be safe to pass on. Exports, reports, SARIF and annotations are all made from these.
//!
//! Ids, figures, paths, headings and the names of plugins, skills, tools, subagents and servers stay. A hook's command
//! and label become its program and a hash. The hash keeps two hooks apart exactly where their full names do, so the
//! findings stay the same. Every other free text is removed.

use crate::client::hook_errors::named_program;
use crate::client::reply::is_known_key;
use crate::delivery::label::is_launcher;
use crate::delivery::program::{Program, is_plain_name, is_program_path};
use crate::model::name_hash::{UNKNOWN_PROGRAM, format_hashed_name, sanitize_agent_id, sanitize_agent_path};
use crate::model::own_commands::FIT_PROGRAM;
use crate::model::{Cause, Delivery, Part, ProblemKind, Source, Tables, Text};
use crate::text::secrets::{MASK, is_masked};
use foldhash::{HashMap, HashSet};
use std::borrow::Cow;

/// The safe form of each hook's name and label.
pub struct Allowlist {
    names: HashMap<Text, Text>,
    labels: HashMap<Text, Text>,
    safe_names: HashSet<Text>,
}

/// `None` where no program is known, or where hooks with different programs share the key.
type Programs<'a> = HashMap<&'a Text, Option<Program>>;

/// Reduces `tables` by the evidence of its own rows.
pub fn sanitize_tables(tables: &mut Tables) {
    Allowlist::new(tables).apply_to_tables(tables);
}

impl Allowlist {
    pub fn new(tables: &Tables) -> Self {
        let name_programs = find_name_programs(tables);
        let label_programs = find_label_programs(tables, &name_programs);
        let names = name_programs.iter().map(|(name, program)| ((*name).clone(), format_name(name, program.as_ref())));
        let labels =
            label_programs.iter().map(|(label, program)| ((*label).clone(), format_label(label, program.as_ref())));
        Self { names: names.collect(), labels: labels.collect(), safe_names: tables.safe_names.clone() }
    }

    pub fn get_label(&self, label: &Text) -> Text {
        self.get_safe_form(&self.labels, label)
    }

    fn get_name(&self, name: &Text) -> Text {
        self.get_safe_form(&self.names, name)
    }

    fn get_safe_form(&self, safe_forms: &HashMap<Text, Text>, text: &Text) -> Text {
        if text.is_empty() || self.safe_names.contains(text) {
            return text.clone();
        }
        safe_forms.get(text).cloned().unwrap_or_else(|| format_hashed_name(UNKNOWN_PROGRAM, text))
    }

    pub fn apply_to_tables(&self, tables: &mut Tables) {
        for row in &mut tables.deliveries {
            self.apply_to_delivery(row);
        }
        for row in &mut tables.requests {
            row.agent_id.iter_mut().for_each(|agent_id| sanitize_cell(agent_id, sanitize_agent_id));
        }
        for row in tables.context_items.iter_mut().filter(|row| row.part == Part::Hooks) {
            row.label = self.get_label(&row.label);
        }
        for row in &mut tables.hook_runs {
            row.name = self.get_name(&row.name);
            row.label = self.get_label(&row.label);
        }
        for row in &mut tables.declared_hooks {
            row.name = self.get_name(&row.name);
            row.label = self.get_label(&row.label);
            row.command = row.command.as_ref().map(|command| self.get_name(command));
        }
        for row in &mut tables.problems {
            sanitize_cell(&mut row.file, sanitize_agent_path);
            // These details quote a record's `type`, which another program's log can fill with anything.
            if matches!(row.kind, ProblemKind::UnknownRecord | ProblemKind::UnknownShape) {
                row.detail = row.kind.as_str().into();
            }
        }
        tables.mark_hook_names_safe();
    }

    pub fn apply_to_delivery(&self, row: &mut Delivery) {
        row.lost_excerpt = None;
        row.quote = None;
        row.agent_id.iter_mut().for_each(|agent_id| sanitize_cell(agent_id, sanitize_agent_id));
        sanitize_cell(&mut row.file, sanitize_agent_path);
        if row.source != Source::Hook {
            row.name.iter_mut().for_each(|path| sanitize_cell(path, sanitize_agent_path));
            return;
        }
        // The path of a hook that could not start is taken from its stderr.
        if row.cause.is_some_and(Cause::is_failure_to_start) {
            row.path.take_if(|path| !is_program_path(path));
        }
        row.label = self.get_label(&row.label);
        row.name = row.name.as_ref().map(|name| self.get_name(name));
        row.command = row.command.as_ref().map(|command| self.get_name(command));
        row.reason = rebuild_reason(row).map(Text::from);
    }
}

fn sanitize_cell(text: &mut Text, sanitize_text: fn(&str) -> Cow<'_, str>) {
    if let Cow::Owned(sanitized) = sanitize_text(text) {
        *text = sanitized.into();
    }
}

fn find_name_programs(tables: &Tables) -> Programs<'_> {
    let hook_rows = || tables.deliveries.iter().filter(|row| row.source == Source::Hook);
    let of_rows = hook_rows()
        .filter(|row| row.declared_in.is_some() || row.is_mod == Some(true))
        .map(|row| (row.name.as_ref(), &row.command));
    let of_settings = tables.declared_hooks.iter().map(|row| (Some(&row.name), &row.command));
    let declared: HashSet<_> = of_rows.chain(of_settings).collect();

    let mut programs = Programs::default();
    for (name, command) in declared {
        // With a `command`, the name is only a status message.
        let program = command.as_ref().or(name).and_then(|command| Program::find(command, true));
        for key in name.into_iter().chain(command) {
            add_program(&mut programs, key, program.clone());
        }
    }
    let recorded = hook_rows().flat_map(|row| row.name.iter().chain(&row.command));
    for name in recorded.chain(tables.hook_runs.iter().map(|row| &row.name)) {
        programs.entry(name).or_insert_with(|| Program::find(name, false));
    }
    programs
}

fn find_label_programs<'a>(tables: &'a Tables, name_programs: &Programs) -> Programs<'a> {
    let hook_rows = || tables.deliveries.iter().filter(|row| row.source == Source::Hook);
    let of_rows = hook_rows().filter_map(|row| Some((&row.label, row.name.as_ref()?)));
    let of_runs = tables.hook_runs.iter().map(|row| (&row.label, &row.name));
    let of_settings = tables.declared_hooks.iter().map(|row| (&row.label, &row.name));
    let named: HashSet<_> = of_rows.chain(of_runs).chain(of_settings).collect();

    let mut programs = Programs::default();
    for (label, name) in named {
        if let Some(program) = &name_programs[name] {
            add_program(&mut programs, label, Some(Program::from_name(&program.short_name)));
        }
    }
    for row in hook_rows().filter(|row| row.name.is_none() && row.is_fitted()) {
        programs.entry(&row.label).or_insert_with(|| Some(Program::from_name(FIT_PROGRAM)));
    }
    // A part that `rescue` sent has this label until it is booked to its hook.
    for row in hook_rows().filter(|row| row.is_rescue_part() && *row.label == *"rescue") {
        programs.insert(&row.label, Some(Program::from_name("rescue")));
    }
    programs
}

fn add_program<'a>(programs: &mut Programs<'a>, key: &'a Text, program: Option<Program>) {
    let known = programs.entry(key).or_insert_with(|| program.clone());
    if *known != program {
        *known = None;
    }
}

fn format_name(name: &Text, program: Option<&Program>) -> Text {
    let path = program.map_or(UNKNOWN_PROGRAM, |program| &program.path);
    if program.is_some() && name.replace(['"', '\''], "") == path {
        name.clone()
    } else if is_masked(name) {
        // The analysis must know that several hooks may share this name.
        format_hashed_name(&format!("{path} {MASK}"), name)
    } else {
        format_hashed_name(path, name)
    }
}

fn format_label(label: &Text, program: Option<&Program>) -> Text {
    match program {
        Some(program) if **label == program.short_name => label.clone(),
        Some(program) => format_hashed_name(&program.short_name, label),
        None => format_hashed_name(UNKNOWN_PROGRAM, label),
    }
}

/// A `reason` is a line of stderr. This rebuilds it from the one word that the fix needs: a program, or a reply's field.
/// The row's name must be safe already.
fn rebuild_reason(row: &Delivery) -> Option<String> {
    let reason = row.reason.as_deref()?;
    let error = match row.cause? {
        Cause::NotFound => "not found",
        Cause::NotExecutable => "Permission denied",
        Cause::InvalidField => {
            let (field, _) = reason.split_once(": ")?;
            let is_reply_field = is_plain_name(field) && field.split('.').next().is_some_and(is_known_key);
            return is_reply_field.then(|| format!("{field}: invalid value"));
        }
        _ => return None,
    };
    let program = named_program(reason)?;
    let safe_command = row.command.as_deref().or(row.name.as_deref()).unwrap_or_default();
    let is_hook_program = safe_command.split(' ').next() == Some(program);
    let is_safe = is_hook_program || is_launcher(program) || is_program_path(program);
    is_safe.then(|| format!("{program}: {error}"))
}
