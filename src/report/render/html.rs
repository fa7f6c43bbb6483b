//! A document as a page that stands alone: no script, and no request.

use super::code_spans::{CodeSpans, Span};
use crate::report::document::{Action, Block, Document, Grid, Panel, Tone, is_prose};
use crate::text::escape::{terminal_line as visible, terminal_text};
use maud::{DOCTYPE, Markup, PreEscaped, html};

const STYLE: &str = concat!(include_str!("page.css"), include_str!("tables.css"), include_str!("charts.css"));
/// Should any markup ever get through, the browser still runs and fetches nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
/// On a phone, each row of a table with more columns than this becomes a card.
const MOST_NARROW_COLUMNS: usize = 3;

pub fn render(title: &str, document: &Document, code: &CodeSpans) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (visible(title)) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { (visible(title)) } "\n"
                @for item in &document.blocks { (block(item, code)) "\n" }
            }
        }
    };
    page.into_string() + "\n"
}

fn class(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "plain",
        Tone::Good => "good",
        Tone::Warning => "warning",
        Tone::Bad => "bad",
        Tone::Muted => "muted",
    }
}

fn prose(text: &str, code: &CodeSpans) -> Markup {
    html! {
        @for span in code.split(text) {
            @match span {
                Span::Text(text) => (visible(text)),
                Span::Code(text) => code { (visible(text)) },
            }
        }
    }
}

fn block(block: &Block, code: &CodeSpans) -> Markup {
    html! {
        @match block {
            Block::Heading(text) => h2 { (visible(text)) },
            Block::Subheading(text) => h3 { (visible(text)) },
            Block::Paragraph(tone, text) | Block::Headline(tone, text, _) => p class=(class(*tone)) { (prose(text, code)) },
            Block::Finding(tone, title, facts) => section class=(class(*tone)) {
                h3 { (visible(title)) }
                dl { @for (name, fact) in facts {
                    dt { (name) }
                    dd { @if is_prose(name) { (prose(fact, code)) } @else { (visible(fact)) } }
                } }
            },
            Block::List(items) => ul { @for item in items { li { (prose(item, code)) } } },
            Block::Grid(grid) => (table(grid, &[], &[])),
            Block::LinkedGrid(grid, links) => (table(grid, links, &[])),
            Block::Verbatim(_, text) => pre { (terminal_text(text)) },
            Block::Figure(figure) => figure {
                figcaption { (visible(&figure.caption)) }
                (figure.drawing)
                details { summary { "As a table" } (table(&figure.grid, &[], &[])) }
            },
            Block::Panel(own) => (panel(own, code)),
        }
    }
}

fn panel(panel: &Panel, code: &CodeSpans) -> Markup {
    html! {
        @match panel {
            Panel::Verdict(tone, text) => p class={ "verdict " (class(*tone)) } { (visible(text)) },
            Panel::Tiles(tiles) => dl.tiles { @for tile in tiles {
                div {
                    dt { (visible(&tile.label)) }
                    dd.value { (visible(&tile.value)) }
                    @for note in &tile.notes { dd { (visible(note)) } }
                }
            } },
            Panel::Actions(actions) => ul.actions { @for Action { tone, effect: (verb, amount), problem, fix } in actions {
                li class=(class(*tone)) {
                    div.effect { (verb) " " strong { (amount) } }
                    div { strong { (visible(problem)) "." } " " (prose(fix, code)) }
                }
            } },
            Panel::Bars(grid, lengths) => (table(grid, &[], lengths)),
            Panel::Columns(columns) => div.columns { @for column in columns {
                div { @for item in column { (block(item, code)) "\n" } }
            } },
        }
    }
}

/// Each row's first cell gets its link, and its bar stands after that cell.
fn table(grid: &Grid, links: &[String], bars: &[f64]) -> Markup {
    let is_wide = grid.headers.len() > MOST_NARROW_COLUMNS;
    let class = |column: usize| grid.is_figure[column].then_some("figure");
    html! {
        table.wide[is_wide] {
            thead { tr { @for (column, header) in grid.headers.iter().enumerate() {
                th class=[class(column)] colspan=[(column == 0 && !bars.is_empty()).then_some(2)] { (visible(header)) }
            } } }
            tbody { @for (at, row) in grid.rows.iter().enumerate() {
                tr { @for (column, cell) in row.iter().enumerate() {
                    td class=[class(column)] data-name=[is_wide.then(|| visible(&grid.headers[column]))] {
                        @if let Some(link) = links.get(at).filter(|_| column == 0) { a href=(link) { (visible(cell)) } } @else { (visible(cell)) }
                    }
                    @if let Some(length) = bars.get(at).filter(|_| column == 0) {
                        td.bar { i style=(format!("width: {:.1}%", length * 100.0)) {} }
                    }
                } }
            } }
        }
    }
}
