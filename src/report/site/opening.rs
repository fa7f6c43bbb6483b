//! What sessions hold at their first request, by plugin, MCP server and skill.

use super::rows::{FEW, add_first, bars};
use crate::analysis::overview::opening::{Opening, OwnerShare};
use crate::report::document::{Document, Grid, Tone};
use crate::report::spend::owners;
use crate::text::words::{counted, grouped, usd};

/// Skills run to hundreds, and most of them are a plugin's.
const MOST_SKILLS: usize = 5;

pub fn add(document: &mut Document, opening: &Opening) {
    document.heading("The opening context");
    let (tokens, sessions) = (counted(opening.mean_tokens, "token"), counted(opening.sessions, "session"));
    let text = format!("A session's first request held {tokens}, on average over {sessions}.");
    document.paragraph(Tone::Plain, format!("{text} Later requests carry that context again."));
    let kinds = [
        ("Plugin", &opening.plugins, FEW),
        ("MCP server", &opening.mcp_servers, MOST_SKILLS),
        ("Skill", &opening.skills, MOST_SKILLS),
    ];
    if kinds.iter().all(|(_, owners, _)| owners.is_empty()) {
        return document.paragraph(Tone::Muted, "No transcript shows a plugin, an MCP server or a skill in it.");
    }
    for (noun, owners, most) in kinds {
        add_first(document, owners, most, |shown| {
            let grid = Grid::new(&[noun], &["Tokens", "Sessions", "Used", "Its text"]).with_rows(shown.iter().map(row));
            bars(grid, shown.iter().map(|owner| owner.mean_tokens as f64))
        });
    }
    document.paragraph(
        Tone::Muted,
        "Tokens are the average of the sessions that opened with it. \"Its text\" is what all requests paid to carry \
        what it sent, then or later. A plugin's row includes its skills and servers.",
    );
}

fn row(OwnerShare { cost, sessions, mean_tokens }: &OwnerShare) -> [String; 5] {
    let used = if cost.is_used { "yes" } else { "no" };
    let text_cost = cost.text_usd.map_or_else(|| "unpriced".to_owned(), usd);
    [owners::name(cost), grouped(*mean_tokens), grouped(*sessions), used.to_owned(), text_cost]
}
