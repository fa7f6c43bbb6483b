//! `shortfall fit`.

use super::inputs::read_text;
use super::output;
use super::shared::Shared;
use super::verdict::Verdict;
use crate::client::events::{known_events, takes_context};
use crate::client::fate::{Fate, HookRun, fates};
use crate::client::hook_output::{HookOutput, as_context};
use crate::client::limits::{Limits, NEWEST_MEASURED};
use crate::preflight::fit::part_ownership::PartSource;
use crate::preflight::fit::reply::Reply;
use crate::preflight::fit::settings::{self, Entries, PLACEHOLDER};
use crate::preflight::fit::shipped::Shipment;
use crate::preflight::fit::{MOST_PARTS, Source};
use crate::preflight::hook_ceiling;
use crate::preflight::hook_input::project_from_environment;
use crate::preflight::input::{Input, save_copy};
use crate::setup::config::Config;
use crate::setup::places::user_config_folder;
use crate::setup::saved_limits;
use crate::text::words::{counted, grouped};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

/// Make a hook's text arrive, in parts that are each within the cap
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("sets_up").args(["print_settings", "out"]).multiple(true))]
#[command(after_help = "Examples:
  shortfall fit digest.md --print-settings
  shortfall fit digest.md --part 2/3
  shortfall fit guide.md --out parts --print-settings
  ./make-digest.sh | shortfall fit --event PostToolUse")]
pub struct Args {
    /// The text [default: standard input]
    file: Option<PathBuf>,
    /// Print the Kth of N parts; a spare part prints nothing
    #[arg(long, value_name = "K/N", value_parser = parse_part, default_value = "1/1")]
    part: Part,
    /// Wrap the output as additionalContext for this event
    #[arg(long, value_parser = parse_event)]
    event: Option<String>,
    /// Your budget for one part, in UTF-16 units [default: the client's cap]
    #[arg(long, value_name = "N")]
    hook_units: Option<u64>,
    /// Print the hook entries to paste into settings.json
    #[arg(long)]
    print_settings: bool,
    /// How many entries to print, or files to write [default: as many as the text needs, and one spare]
    #[arg(long, value_name = "N", requires = "sets_up", value_parser = clap::value_parser!(u64).range(1..=MOST_PARTS))]
    parts: Option<u64>,
    /// Make the entries send only while the text is not in the context
    #[arg(long, requires_all = ["print_settings", "file"])]
    guard: bool,
    /// Write the parts as files in this folder, for hooks that need no shortfall
    #[arg(long, value_name = "DIR", conflicts_with_all = ["part", "guard"])]
    out: Option<PathBuf>,
    /// Write nothing, and exit 1 if the files in --out are stale
    #[arg(long, requires = "out", conflicts_with = "print_settings")]
    check: bool,
}

#[derive(Clone, Copy)]
struct Part {
    number: u64,
    count: u64,
}

fn parse_part(text: &str) -> Result<Part, String> {
    let numbers = text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
    let is_valid = |&(number, count): &(u64, u64)| (1..=count).contains(&number) && count <= MOST_PARTS;
    let part = numbers.filter(is_valid).map(|(number, count)| Part { number, count });
    part.ok_or_else(|| format!("expected K/N, such as 2/3, with K from 1 to N and N at most {MOST_PARTS}"))
}

fn parse_event(event: &str) -> Result<String, String> {
    if takes_context(event, NEWEST_MEASURED) {
        return Ok(event.to_owned());
    }
    let events: Vec<&str> = known_events().filter(|event| takes_context(event, NEWEST_MEASURED)).collect();
    Err(format!("additionalContext reaches the model only on {}", events.join(", ")))
}

pub fn run(args: Args, shared: &Shared) -> Result<Verdict> {
    let input = read_text(args.file.as_deref())?;
    let project = project_from_environment().unwrap_or_else(|| ".".into());
    let reply = Reply::parse(&input.text);
    let context = reply.as_ref().and_then(Reply::context);
    let event = args.event.as_deref().or(reply.as_ref().and_then(Reply::event));
    let name = input.file.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy());
    let (budget, limits) = budget_and_limits(shared, &project);
    if let Some(event) = event.filter(|event| !context_arrives(event, &limits)) {
        output::warn(&format!("Claude Code {} passes no additionalContext to the model on {event}", limits.release));
    }
    let source = Source {
        text: context.unwrap_or(&input.text),
        name: name.as_deref(),
        cap: hook_ceiling(args.hook_units.or(budget), limits.hook_cap).unwrap_or(u64::MAX),
        is_wrapped: event.is_some(),
    };
    if source.looks_like_a_script() {
        output::warn(&format!(
            "{}: this looks like a script, and `fit` does not run it. To send what it prints, pipe that into `shortfall fit`",
            input.place()
        ));
    }
    let as_output = |number: u64, part: &str| match (&reply, event) {
        (Some(reply), _) if event == reply.event() && part == source.text => input.text.clone(),
        (Some(reply), Some(event)) => reply.with_part(number, event, part) + "\n",
        (None, Some(_)) if part.trim().is_empty() => String::new(),
        (None, Some(event)) => as_context(event, part) + "\n",
        (_, None) => part.to_owned(),
    };
    if let Some(folder) = &args.out {
        ensure!(reply.is_none() || context.is_some(), "{}: a hook's reply with no text to ship", input.place());
        let parts = source.parts_to_ship().with_context(|| input.place())?;
        let parts: Vec<String> = (1..).zip(&parts).map(|(number, part)| as_output(number, part)).collect();
        let shipment = Shipment {
            folder,
            name: source.name.unwrap_or("text"),
            event,
            required_count: args.parts.map_or(parts.len(), |count| count as usize),
            parts,
            source: PartSource { path: input.file.as_deref(), text: source.text, project: &project },
            // `--print-settings` is how broken entries are replaced, so unreadable settings must not stop it.
            hook_commands: match settings::commands_near(folder, &project) {
                Err(_) if args.print_settings => Vec::new(),
                commands => commands?,
            },
        };
        return ship(&args, shipment, &project);
    }
    if args.print_settings {
        print_settings(&args, &input, &source, &project, event)?;
        return Ok(Verdict::Passed);
    }
    if reply.is_some() && context.is_none() {
        // A reply with no text to fit still has to act, once.
        output::print_raw(if args.part.number == 1 { &input.text } else { "" })?;
        return Ok(Verdict::Passed);
    }
    let plan = source
        .plan(args.part.count, || whole_text_place(input.file.as_deref().filter(|_| reply.is_none()), source.text))?;
    if plan.left_out_units > 0 {
        output::warn(&format!(
            "{}: {} left out: the text needs {} of {} units and has {}. --print-settings prints the entries",
            input.place(),
            counted(plan.left_out_units, "unit"),
            counted(source.fewest_parts()?, "part"),
            grouped(source.cap),
            args.part.count,
        ));
    }
    let Some(part) = plan.parts.get(args.part.number as usize - 1) else { return Ok(Verdict::Passed) };
    output::print_raw(&as_output(args.part.number, part))?;
    Ok(Verdict::Passed)
}

fn ship(args: &Args, mut shipment: Shipment, project: &Path) -> Result<Verdict> {
    let needed = shipment.parts.len();
    let count = args.parts.unwrap_or(add_spare_part(needed as u64)) as usize;
    ensure!(count >= needed, "{}: needs {needed} parts, and --parts allows {count}", shipment.name);
    // A spare part is an empty file.
    shipment.parts.resize(count, String::new());
    if !args.check {
        for path in shipment.write()? {
            output::warn(&format!("a part was edited after `fit` wrote it, and is now {}", path.display()));
        }
    }
    if args.print_settings {
        output::print_json(&settings::printing(&shipment.files(), project, shipment.event)?)?;
        return Ok(Verdict::Passed);
    }
    let mut problems = Vec::new();
    if args.check {
        problems = shipment.differences()?;
        if !problems.is_empty() {
            problems.push("Run the same command without --check to write the parts again.".to_owned());
        }
    }
    let faults = shipment.faults_in_entries();
    if !faults.is_empty() {
        problems.push(format!("The hook entries are stale: {}. --print-settings prints new ones.", faults.join(", ")));
    }
    problems.iter().for_each(|problem| output::note(problem));
    Ok(Verdict::found_if(args.check && !problems.is_empty()))
}

/// The spare part prints nothing until the text outgrows the others.
fn add_spare_part(needed_count: u64) -> u64 {
    if needed_count < MOST_PARTS { needed_count + 1 } else { needed_count }
}

/// The user's budget for a hook, and the installed release's limits. A damaged file must not keep the text from being sent.
fn budget_and_limits(shared: &Shared, project: &Path) -> (Option<u64>, Limits) {
    let user = user_config_folder(&shared.roots);
    let config = Config::load(shared.config.as_deref(), project, user.as_deref()).inspect_err(output::warn_of_error);
    let known = saved_limits::load(user.as_deref()).inspect_err(output::warn_of_error);
    (config.unwrap_or_default().budgets.hook_units, known.unwrap_or_default().installed(None))
}

fn context_arrives(event: &str, limits: &Limits) -> bool {
    let reply = HookOutput::parse(&as_context(event, "text"), event);
    fates(HookRun::printing(event, &reply), limits).iter().any(Fate::is_sent)
}

fn whole_text_place(file: Option<&Path>, text: &str) -> Option<String> {
    let path = file.map_or_else(|| save_copy(text), std::path::absolute);
    let warn = |error: &_| output::warn(&format!("cannot keep the whole text for the model to read: {error}"));
    path.inspect_err(warn).ok().map(|path| path.display().to_string())
}

fn print_settings(args: &Args, input: &Input, source: &Source, project: &Path, event: Option<&str>) -> Result<()> {
    ensure!(input.file.is_some() || !args.guard, "--guard needs a file: the guard reads the hook's standard input");
    let needed = source.fewest_parts()?;
    let parts = args.parts.or(Some(args.part.count).filter(|count| *count > 1)).unwrap_or(add_spare_part(needed));
    ensure!(parts <= MOST_PARTS, "{}: needs {needed} parts, and the most is {MOST_PARTS}", input.place());
    if parts < needed {
        output::warn(&format!("{}: needs {needed} parts; with {parts}, its end is left out", input.place()));
    }
    if input.file.is_none() {
        output::note(&format!("Replace {PLACEHOLDER} with the command that prints the text."));
    }
    let file = input.file.as_deref();
    let entries = Entries { file, project, parts, event, hook_units: args.hook_units, is_guarded: args.guard };
    output::print_json(&entries.to_json()?)
}
