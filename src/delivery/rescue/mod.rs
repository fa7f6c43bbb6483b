//! What `shortfall rescue` sent. Each `part` gets a row under the name of the hook whose text it is, and a preview whose
//! rest all came is no loss.

pub mod part;

use super::draft::{Draft, id_of};
use super::judge::Judge;
use crate::model::{Channel, Delivery, Outcome, Recovered};
use crate::text::units::{prefix, units};
use crate::transcript::joined::Node;
use foldhash::HashMap;
use part::{Kind, Label, MESSAGE_OPENING, OPENING, gaps, parts_of};

/// A notice states a size to a tenth of a KB.
const SIZE_ROUNDING: u64 = 52;

/// Takes `rescue`'s own replies out of the hooks' drafts, and returns a draft for each part. Its lines for the user get none.
pub fn take_parts(judge: &Judge, drafts: &mut Vec<Draft>) -> Vec<Draft> {
    let opens_with = |draft: &Draft, channel, opening| {
        draft.row.channel == Some(channel) && draft.emitted.as_deref().is_some_and(|text| text.starts_with(opening))
    };
    drafts.retain(|draft| !opens_with(draft, Channel::SystemMessage, MESSAGE_OPENING));
    let is_reply = |draft: &mut Draft| {
        opens_with(draft, Channel::AdditionalContext, OPENING)
            && !parts_of(draft.emitted.as_deref().unwrap_or_default()).is_empty()
    };
    drafts.extract_if(.., is_reply).flat_map(|reply| split(judge, reply)).collect()
}

fn split(judge: &Judge, mut reply: Draft) -> Vec<Draft> {
    (reply.row.channel, reply.row.label) = (Some(Channel::Rescue), "rescue".into());
    // The loss is that of the text which it failed to rescue.
    reply.row.is_loss = false;
    if reply.row.outcome != Outcome::Whole {
        return vec![reply];
    }
    let (text, record) = (reply.emitted.take().unwrap_or_default(), &judge.transcript.entries[reply.entry]);
    let draft = |(number, part): (u32, part::Part)| {
        let Draft { entry, call, skips_tokens, .. } = reply;
        let mut draft = Draft { row: reply.row.clone(), entry, call, skips_tokens, ..Draft::default() };
        if number > 0 {
            draft.row.delivery_id = id_of(record, &format!("rescue {number}"), reply.row.place);
        }
        draft.emitted(part.whole).whole();
        draft
    };
    (0..).zip(parts_of(&text)).map(draft).collect()
}

/// A part that arrived, by the index of its draft.
struct Arrived {
    draft: usize,
    label: Label,
}

/// Books each part to the preview that it follows, and each preview with the parts that its context holds.
pub fn credit(judge: &Judge, drafts: &mut [Draft]) {
    let arrived = |(at, draft): (usize, &Draft)| {
        let text = draft.emitted.as_deref().filter(|_| draft.row.is_rescue_part())?;
        let label = parts_of(text).pop().filter(|_| draft.row.outcome == Outcome::Whole)?.label;
        Some(Arrived { draft: at, label })
    };
    let parts: Vec<Arrived> = drafts.iter().enumerate().filter_map(arrived).collect();
    if parts.is_empty() {
        return;
    }
    let mut by_text = HashMap::<&str, Vec<&Arrived>>::default();
    parts.iter().for_each(|part| by_text.entry(&part.label.text_hash).or_default().push(part));

    let previews: Vec<usize> = (0..drafts.len()).filter(|at| drafts[*at].row.can_be_rescued()).collect();
    let mut owners = HashMap::<usize, usize>::default();
    for at in previews {
        let preview = &drafts[at];
        let hash = preview.row.text_hash.as_deref().or_else(|| hash_by_size(preview, &parts, drafts));
        let of_its_text = hash.and_then(|hash| by_text.get(hash)).into_iter().flatten().copied();
        let own: Vec<&Arrived> =
            of_its_text.filter(|part| share_a_context(judge, preview, &drafts[part.draft])).collect();
        for part in &own {
            // Previews come in order, so a part ends up with the last one before it, or else with the first.
            let follows = drafts[part.draft].entry >= preview.entry;
            owners.entry(part.draft).and_modify(|owner| *owner = if follows { at } else { *owner }).or_insert(at);
        }
        let carried: Vec<&Arrived> = own.into_iter().filter(|part| !drafts[part.draft].row.awaits_request).collect();
        if let Some((rescued_units, is_whole)) = how_far(preview, &carried, drafts) {
            mark_rescued(&mut drafts[at].row, rescued_units, is_whole);
        }
    }
    for (part, preview) in owners {
        let [part, preview] = drafts.get_disjoint_mut([part, preview]).expect("they are two").map(|it| &mut it.row);
        book_to(preview, part);
    }
}

/// With its saved file gone, a preview is known by its size alone.
fn hash_by_size<'p>(preview: &Draft, parts: &'p [Arrived], drafts: &[Draft]) -> Option<&'p str> {
    let stated = preview.row.stated_size?;
    let kept = preview.row.kept_units?;
    let goes_on_from_it = |part: &&Arrived| {
        drafts[part.draft].entry >= preview.entry
            && part.label.range.start <= kept
            && part.label.text_units.abs_diff(stated) <= SIZE_ROUNDING
    };
    parts.iter().find(goes_on_from_it).map(|part| part.label.text_hash.as_str())
}

fn share_a_context(judge: &Judge, one: &Draft, other: &Draft) -> bool {
    let (earlier, later) = (one.entry.min(other.entry) as Node, one.entry.max(other.entry) as Node);
    one.row.agent_id == other.row.agent_id && judge.tree().outlasts_compactions(earlier, later)
}

/// How many units follow the preview without a gap, and whether that is all. `None` without a part.
fn how_far(preview: &Draft, parts: &[&Arrived], drafts: &[Draft]) -> Option<(u64, bool)> {
    let (kept, total) = (preview.row.kept_units?, preview.row.emitted_units.unwrap_or(parts.first()?.label.text_units));
    let holds_its_lines = |part: &&&Arrived| match (part.label.kind, &preview.emitted) {
        (Kind::LeftOut, _) => false,
        (Kind::Sent, Some(text)) => {
            let sent = parts_of(drafts[part.draft].arrived());
            sent.iter().all(|sent| text[prefix(text, part.label.range.start).len()..].starts_with(sent.body))
        }
        _ => true,
    };
    // A preview can end in half a character, which a part sends again.
    let start = preview.emitted.as_deref().map_or(kept, |text| units(prefix(text, kept)));
    let missing = gaps(start..total, parts.iter().filter(holds_its_lines).map(|part| part.label.range.clone()));
    Some((missing.first().map_or(total, |gap| gap.start).saturating_sub(kept), missing.is_empty()))
}

fn mark_rescued(preview: &mut Delivery, rescued_units: u64, is_whole: bool) {
    (preview.rescued_units, preview.is_loss) = (Some(rescued_units), !is_whole);
    preview.recovered = Some(match rescued_units {
        _ if is_whole => Recovered::Whole,
        0 => Recovered::None,
        _ => Recovered::Part,
    });
}

fn book_to(preview: &mut Delivery, part: &mut Delivery) {
    (part.name, part.label, part.attribution) = (preview.name.clone(), preview.label.clone(), preview.attribution);
    (part.event, part.reads_back) = (preview.event.clone(), Some(preview.delivery_id));
    part.copy_origin(preview);
    if !part.awaits_request {
        *preview.read_back_units.get_or_insert(0) += part.received_units.unwrap_or(0);
    }
}

/// Whether a preview that no request has carried yet will get its rest with the first one.
pub fn is_due(judge: &Judge, draft: &Draft) -> bool {
    draft.row.can_be_rescued() && judge.project(draft.entry).has_rescue()
}
