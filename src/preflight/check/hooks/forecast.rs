//! The row that the scan would make of a hook's run.

use crate::client::fate::{Fate, HookKind, HookRun, fates};
use crate::client::hook_errors::named_program;
use crate::client::hook_output::Payload;
use crate::client::limits::{Limits, NEWEST_MEASURED};
use crate::client::parts::find_footer;
use crate::delivery::project::Sender;
use crate::model::{Cause, Channel, Delivery, Outcome, Source};
use crate::setup::hook_files::Folders;
use crate::setup::hooks::ConfiguredHook;
use crate::text::secrets::mask;
use crate::text::units::units;
use crate::text::words::{last_line, shortened};

/// Of the run's first lost text, or else of its main one. `None` if it has nothing that could be meant for the model.
pub fn of(run: HookRun, limits: &Limits) -> Option<Delivery> {
    // An older release sends broken JSON raw, which no author means, and the next upgrade drops it.
    let is_broken = matches!(run.stdout.payload, Some(Payload::Garbled(_)));
    let limits = if is_broken { &Limits { release: limits.release.max(NEWEST_MEASURED), ..*limits } } else { limits };
    let could_be_for_the_model = |fate: &Fate| match fate.channel {
        Some(Channel::Stderr) => fate.is_loss || fate.is_sent(),
        // Beside a decision, it is meant for the user.
        Some(Channel::SystemMessage) => fate.is_sent() || !run.stdout.decides_something,
        _ => true,
    };
    let fate = fates(run, limits).into_iter().filter(could_be_for_the_model).min_by_key(|fate| !fate.is_loss)?;
    let error = Some(last_line(run.stderr)).filter(|line| !line.is_empty());
    let (reason, quote) = match fate.cause {
        Some(Cause::InvalidField) => (run.stdout.invalid_field.as_deref(), None),
        Some(cause) if cause.is_failure_to_start() => {
            (run.stderr.lines().rfind(|line| named_program(line).is_some()), None)
        }
        Some(Cause::HookFailed) => (None, error),
        _ => (None, run.stdout.telling_part()),
    };
    let mut row = Delivery {
        source: Source::Hook,
        event: Some(run.event.into()),
        channel: fate.channel,
        is_async: Some(run.kind == HookKind::Async),
        outcome: fate.outcome,
        cause: fate.cause,
        is_loss: fate.is_loss,
        flaw: fate.flaw,
        reason: reason.map(|words| shortened(&mask(words), 400).into()),
        quote: quote.map(|line| shortened(&mask(line), 160).into()),
        emitted_units: fate.text.map(units),
        ..Delivery::default()
    };
    if fate.outcome == Outcome::Whole && fate.text.and_then(find_footer).is_some_and(|footer| footer.ends_the_text) {
        mark_left_out(&mut row);
    }
    Some(row)
}

/// For a part from `fit` whose text has too few entries. The size of that text is not known.
pub fn mark_left_out(row: &mut Delivery) {
    row.outcome = Outcome::Cut;
    row.cause = Some(Cause::LeftOut);
    row.is_loss = true;
    row.emitted_units = None;
}

/// Of a hook that the client cannot call on its event, which needs no run to tell.
pub fn of_unsupported(hook: &ConfiguredHook) -> Option<Delivery> {
    hook.unreachable_target()?;
    let row = Sender::new(hook.clone(), Folders { project: None, config: None }).as_row()?;
    Some(Delivery { outcome: Outcome::Nothing, cause: Some(Cause::UnsupportedType), ..row })
}
