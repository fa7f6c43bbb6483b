//! One request's context in words.

use crate::report::document::{Document, Grid, Tone};
use crate::report::titles::{in_words, short_session_id};
use crate::show::{Context, Cut, Item};
use crate::text::time::Zone;
use crate::text::words::{counted, grouped, grouped_or_unknown, percent, signed};

/// Of each part, and of the cuts.
const MOST_ROWS: usize = 4;

pub fn document(context: &Context, zone: Zone, shows_all: bool) -> Document {
    let (mut document, most) = (Document::default(), if shows_all { usize::MAX } else { MOST_ROWS });
    document.paragraph(
        Tone::Plain,
        format!(
            "Request {} of {} in session {} held {}: {}, {}.",
            context.request,
            context.requests,
            short_session_id(&context.session_id),
            counted(context.tokens, "token"),
            context.model,
            zone.minute(context.time)
        ),
    );
    let figures = |tokens: i64| [signed(tokens), percent(tokens as f64, context.tokens as f64)];
    let mut grid = Grid::new(&["Part", "Sender"], &["Tokens", "Share"]);
    let mut add =
        |part: &str, sender: String, tokens| grid.rows.push([[in_words(part), sender], figures(tokens)].concat());
    for (items, tokens) in context.parts() {
        let (part, (shown, more)) = (items[0].part.as_str(), items.split_at(items.len().min(most)));
        if let [only] = items {
            add(part, Some(sender(only)).filter(|name| *name != in_words(part)).unwrap_or_default(), tokens);
            continue;
        }
        add(part, String::new(), tokens);
        shown.iter().for_each(|item| add("", sender(item), item.tokens));
        if !more.is_empty() {
            add("", format!("{} more", grouped(more.len() as u64)), more.iter().map(|item| item.tokens).sum());
        }
    }
    document.grid(grid);

    let plugins = context.tokens_by_plugin();
    if !plugins.is_empty() {
        let rows = plugins.into_iter().map(|(plugin, tokens)| [&[plugin.to_string()][..], &figures(tokens)].concat());
        document.grid(Grid::new(&["Plugin"], &["Tokens", "Share"]).with_rows(rows));
    }
    add_cuts(&context.cuts, most, &mut document);
    let note = "The total is the API's own count, and estimates divide it. `--all` lists every row, and `--at` takes a later request.";
    document.paragraph(Tone::Muted, note);
    document
}

/// A skill's or a subagent's name opens with its plugin's already.
fn sender(item: &Item) -> String {
    match (&item.plugin, &item.mcp_server) {
        (_, Some(server)) if !item.label.contains(&**server) => format!("{} ({server})", item.label),
        (Some(plugin), None) if !item.label.starts_with(&format!("{plugin}:")) => {
            format!("{} (plugin {plugin})", item.label)
        }
        _ => item.label.to_string(),
    }
}

fn add_cuts(cuts: &[Cut], most: usize, document: &mut Document) {
    let row = |cut: &Cut| {
        let plugin = cut.plugin.as_ref().map(|plugin| format!(" (plugin {plugin})")).unwrap_or_default();
        [
            format!("{} {}{plugin}", cut.source.noun(), cut.label),
            cut.outcome.to_string(),
            grouped_or_unknown(cut.lost_units),
        ]
    };
    if !cuts.is_empty() {
        let more = cuts.get(most..).filter(|more| !more.is_empty());
        let more = more.map(|more| [format!("{} more", more.len()), String::new(), String::new()]);
        let rows = cuts.iter().take(most).map(row).chain(more);
        document.grid(Grid::new(&["Cut on its way", "Arrived"], &["Units lost"]).with_rows(rows));
    }
}
