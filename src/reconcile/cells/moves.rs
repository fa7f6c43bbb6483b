//! Finds the requests that ccusage books under another row than the transcripts do.
//!
//! It names a session after its file, gives a fork's copies to whichever file it reads first, and dates a response by
//! another of its lines. The sign is a group of rows whose differences cancel to the token.

use super::cell::Cell;
use crate::model::{Tables, Text};
use crate::reconcile::charges::file_stem;
use crate::reconcile::row::Reason;
use crate::reconcile::usage::{Prompt, Usage};
use crate::text::time::Zone;
use foldhash::HashMap;

/// The bill's tokens less those of the responses.
fn surplus(cell: &Cell) -> Option<Usage> {
    let responses = cell.charges.iter().filter(|charge| charge.request.is_some());
    Some(cell.billed_usage()? - responses.map(|charge| charge.usage).sum())
}

fn differs(cell: &Cell) -> bool {
    cell.key.other_agent.is_none() && surplus(cell).is_some_and(|surplus| surplus.prompt() != Prompt::default())
}

pub fn between_sessions(cells: &mut [Cell], tables: &Tables) {
    let families = families(tables);
    let mut groups = HashMap::<(Text, Option<Text>), Vec<&mut Cell>>::default();
    for cell in cells {
        let Some(session) = &cell.key.session else { continue };
        let family = families.get(session).unwrap_or(session).clone();
        groups.entry((family, cell.key.model.clone())).or_default().push(cell);
    }
    for mut group in groups.into_values() {
        let copies: Usage = group.iter().flat_map(|cell| &cell.charges).map(|it| it.usage.times(it.copies)).sum();
        group.retain(|cell| differs(cell));
        let known = match group.iter().filter_map(|cell| surplus(cell)).sum::<Usage>().prompt() {
            [0, 0, 0] => (Reason::BookedElsewhere, "the same tokens are under a fork, or a session in the same file"),
            left if left == copies.prompt() => (Reason::CountedTwice, "a fork's copies of its parent's requests"),
            _ => continue,
        };
        group.into_iter().for_each(|cell| cell.known = Some((known.0, known.1.to_owned())));
    }
}

/// For each session, the name of the file in which its first ancestor lies.
fn families(tables: &Tables) -> HashMap<&Text, Text> {
    let mut families: HashMap<&Text, Text> =
        tables.sessions.iter().map(|row| (&row.session_id, file_stem(&row.file).into())).collect();
    let owners: HashMap<&Text, &Text> = tables.requests.iter().map(|row| (&row.message_id, &row.session_id)).collect();
    // Requests are in order of time, so a parent's family is settled before its fork's.
    for row in &tables.requests {
        let parent = row.previous_message_id.as_ref().and_then(|id| owners.get(id));
        if let Some(family) = parent.filter(|parent| ***parent != row.session_id).and_then(|it| families.get(it)) {
            families.insert(&row.session_id, family.clone());
        }
    }
    families
}

/// `cells` are in order of time.
pub fn between_periods(cells: &mut [Cell], zone: Zone) {
    let mut last = HashMap::<(Option<Text>, Option<Text>), usize>::default();
    for at in 0..cells.len() {
        let Some(before) = last.insert((cells[at].key.folder.clone(), cells[at].key.model.clone()), at) else {
            continue;
        };
        let pair = [&cells[before], &cells[at]];
        let cancel = pair.iter().filter_map(|cell| surplus(cell)).sum::<Usage>().prompt() == Prompt::default();
        if cancel && pair.iter().all(|cell| differs(cell) && cell.known.is_none()) && is_one_response(pair, zone) {
            for at in [before, at] {
                let evidence = "a response that was written across the end of a period".to_owned();
                cells[at].known = Some((Reason::BookedElsewhere, evidence));
            }
        }
    }
}

/// Whether what moved is the earlier cell's last response, begun within minutes of the later cell's start.
fn is_one_response([earlier, later]: [&Cell; 2], zone: Zone) -> bool {
    let last = earlier.charges.iter().rfind(|charge| charge.request.is_some());
    last.is_some_and(|last| {
        let times = last.time.zip(later.key.start);
        let is_close = times.is_some_and(|(begun, start)| (start - zone.wall_clock(begun)).num_minutes() < 10);
        is_close && surplus(later).is_some_and(|surplus| surplus.prompt() == last.usage.prompt())
    })
}
