//! A document as Markdown.

use super::code_spans::{CodeSpans, Span};
use crate::report::document::{Block, Document, Grid, Tone, is_prose};
use crate::text::escape::{markdown as escape, terminal_line, terminal_text};

pub fn render(document: &Document) -> String {
    blocks(&document.blocks, None)
}

/// With the code in its sentences shown as code.
pub fn page(title: &str, document: &Document, code: &CodeSpans) -> String {
    format!("# {}\n\n{}", escape(title), blocks(&document.blocks, Some(code)))
}

fn blocks(all: &[Block], code: Option<&CodeSpans>) -> String {
    all.iter().map(|item| block(item, code)).collect::<Vec<_>>().join("\n")
}

fn prose(text: &str, code: Option<&CodeSpans>) -> String {
    let Some(code) = code else { return escape(text) };
    let marked_up = |span| match span {
        Span::Text(text) => escape(text),
        Span::Code(text) if text.contains('`') => format!("{0} {1} {0}", fence(text, 2), terminal_line(text)),
        Span::Code(text) => format!("`{}`", terminal_line(text)),
    };
    code.split(text).into_iter().map(marked_up).collect()
}

/// More backticks than stand together anywhere in `text`.
fn fence(text: &str, shortest: usize) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(shortest.max(longest_run + 1))
}

fn block(block: &Block, code: Option<&CodeSpans>) -> String {
    match block {
        Block::Heading(text) => format!("## {}\n", escape(text)),
        Block::Subheading(text) => format!("### {}\n", escape(text)),
        Block::Paragraph(tone, text) | Block::Headline(tone, text, _) => match tone {
            Tone::Bad | Tone::Good => format!("**{}**\n", prose(text, code)),
            _ => format!("{}\n", prose(text, code)),
        },
        Block::Finding(_, title, facts) => {
            let line = |(name, fact): &(&str, String)| {
                format!("- **{name}:** {}\n", prose(fact, code.filter(|_| is_prose(name))))
            };
            format!("### {}\n\n{}", escape(title), facts.iter().map(line).collect::<String>())
        }
        Block::List(items) => items.iter().map(|item| format!("- {}\n", prose(item, code))).collect(),
        Block::Panel(panel) => blocks(&panel.plain(), code),
        Block::Grid(grid) | Block::LinkedGrid(grid, _) => table(grid),
        Block::Figure(figure) => format!("{}\n\n{}", escape(&figure.caption), table(&figure.grid)),
        Block::Verbatim(_, text) => format!("{0}text\n{1}\n{0}\n", fence(text, 3), terminal_text(text)),
    }
}

pub fn table(grid: &Grid) -> String {
    let line = |cells: &Vec<String>| {
        format!("| {} |\n", cells.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(" | "))
    };
    let rule: String = grid.is_figure.iter().map(|&is_figure| if is_figure { "|--:" } else { "|---" }).collect();
    format!("{}{rule}|\n{}", line(&grid.headers), grid.rows.iter().map(line).collect::<String>())
}
