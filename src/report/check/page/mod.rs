//! One page that measures a pasted text against the limits, with nothing installed.
//!
//! `rules.js` measures, and `form.js` shows the result and runs the program's cases.

use crate::preflight::check::Page;
use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};

/// Marks a file as one that may be written again.
pub const MARK: &str = "shortfall check --page";
const NO_REQUESTS: &str =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; form-action 'none'";
const STYLE: &str = concat!(include_str!("../../render/page.css"), include_str!("form.css"));
const SCRIPT: &str = concat!(include_str!("rules.js"), include_str!("form.js"));

/// Each rule, its name on the page, and what to enter.
const CHOICES: [(&str, &str, &str); 7] = [
    (
        "hook-size",
        "A hook's output",
        "Paste what the hook prints, as plain text or JSON. It is taken to exit 0, and not to be async.",
    ),
    (
        "skill-description",
        "A skill's description",
        "Paste the description alone. If there is a when_to_use, add \" - \" and that text.",
    ),
    ("auto-memory", "Claude Code's MEMORY.md", "Paste the index that the client keeps under ~/.claude/projects."),
    ("memory-index-lines", "A project's memory/MEMORY.md", "Paste the index that your project keeps itself."),
    ("instructions-size", "CLAUDE.md", "Paste the whole file."),
    ("transcript-size", "A transcript's size", "Type the size of the session's .jsonl file."),
    ("worktrees-size", "The worktrees' size", "Type the size of all files in .claude/worktrees."),
];
const SIZE_UNITS: [(&str, u64); 5] =
    [("MiB", 1 << 20), ("MB", 1_000_000), ("GiB", 1 << 30), ("KiB", 1 << 10), ("bytes", 1)];

pub fn html(page: &Page) -> Result<String> {
    let data = serde_json::to_string(page)?.replace('<', r"\u003c");
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="generator" content=(MARK);
                meta http-equiv="Content-Security-Policy" content=(NO_REQUESTS);
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { "Will it arrive whole?" }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { "Will it arrive whole?" }
                p { "Claude Code cuts long texts without telling you. Measure yours against the limits of release "
                    (page.release) ". Nothing leaves this page." }
                noscript { p.bad { "This page needs JavaScript." } }
                (form(page))
                div #result aria-live="polite" {}
                p #self-test .muted {}
                script #data type="application/json" { (PreEscaped(data)) }
                script { (PreEscaped(SCRIPT)) }
            }
        }
    };
    Ok(markup.into_string() + "\n")
}

fn form(page: &Page) -> Markup {
    html! {
        form {
            fieldset {
                legend { "What to measure" }
                @for (at, (rule, name, help)) in CHOICES.into_iter().enumerate() {
                    label { input type="radio" name="rule" value=(rule) data-help=(help) checked[at == 0]; " " (name) }
                }
            }
            p #help .muted {}
            label #event-row { "Event " select name="event" { @for event in &page.events { option { (event.name) } } } }
            div #text-row {
                textarea name="text" rows="10" spellcheck="false" aria-label="The text" {}
                label { input type="checkbox" name="crlf"; " It has Windows line ends, which a browser drops" }
            }
            div #size-row {
                input name="size" type="number" min="0" step="any" aria-label="The size";
                " "
                select name="unit" aria-label="Its unit" {
                    @for (name, bytes) in SIZE_UNITS { option value=(bytes) { (name) } }
                }
            }
        }
    }
}
