//! A document as text for a terminal. The output stream drops the colours where they do not belong.

use crate::report::document::{Block, Document, Grid, Tone};
use crate::text::escape::{terminal_line, terminal_text};
use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Table, presets};
use regex::Regex;
use std::sync::LazyLock;
use textwrap::WordSeparator;
use textwrap::core::Word;
use unicode_width::UnicodeWidthStr;

/// Longer lines of prose are hard to read, so only tables use more of a wide terminal.
const WIDEST_PROSE: usize = 80;
/// Leaves room for the name of a fact before it.
const LONGEST_WORD: usize = 64;
const GAP: u16 = 2;
/// Marks where a cell may wrap. It has no width, and is taken out again.
const BREAK: char = '\u{200B}';

pub fn render(document: &Document, columns: u16) -> String {
    let width = WIDEST_PROSE.min(columns.into());
    let mut out = String::new();
    let mut previous = None;
    for block in &document.blocks {
        if previous.is_some_and(|previous| !matches!(previous, &Block::Heading(_))) {
            out.push('\n');
        }
        out += &match block {
            Block::Panel(panel) => render(&Document { blocks: panel.plain() }, columns),
            Block::Heading(text) | Block::Subheading(text) => wrapped(text, "", Style::new().bold().underline(), width),
            Block::Paragraph(tone, text) => wrapped(text, "", style(*tone), width),
            Block::Headline(tone, long, short) => {
                wrapped(if long.width() <= width { long } else { short }, "", style(*tone), width)
            }
            Block::Finding(tone, title, facts) => {
                wrapped(title, "", style(*tone).bold(), width) + &named_facts(facts, width)
            }
            Block::List(items) => items.iter().map(|item| wrapped(item, "- ", Style::new(), width)).collect(),
            Block::Grid(grid) | Block::LinkedGrid(grid, _) => table(grid, Some(columns)),
            Block::Figure(figure) => {
                wrapped(&figure.caption, "", Style::new(), width) + &table(&figure.grid, Some(columns))
            }
            Block::Verbatim(tone, text) => {
                terminal_text(text).lines().map(|line| painted(line, style(*tone))).collect()
            }
        };
        previous = Some(block);
    }
    out
}

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Warning => AnsiColor::Yellow.on_default(),
        Tone::Bad => AnsiColor::Red.on_default(),
        Tone::Muted => Style::new().dimmed(),
    }
}

fn painted(line: &str, style: Style) -> String {
    format!("{style}{line}{style:#}\n")
}

fn wrapped(text: &str, lead: &str, style: Style, width: usize) -> String {
    let indent = " ".repeat(lead.width());
    let options = textwrap::Options::new(width)
        .initial_indent(lead)
        .subsequent_indent(&indent)
        .break_words(false)
        .word_separator(WordSeparator::Custom(unbroken_pieces))
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    textwrap::wrap(&terminal_line(text), options).iter().map(|line| painted(line, style)).collect()
}

/// Words and suggested commands stay whole, so that they can be copied. A word that may not fit a line is broken, unless
/// it is a path.
fn unbroken_pieces(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("`(?:shortfall|claude|chmod) [^`]*`[^ ]* *|[^ ]+ *| +").expect("the pattern is valid")
    });
    Box::new(PIECE.find_iter(line).map(|piece| Word::from(piece.as_str())).flat_map(|word| {
        let stays_whole = word.contains(['/', ' ']) || word.contains(r":\");
        if stays_whole || word.width() <= LONGEST_WORD { vec![word] } else { word.break_apart(LONGEST_WORD).collect() }
    }))
}

fn named_facts(facts: &[(&str, String)], width: usize) -> String {
    let widest = facts.iter().map(|(name, _)| name.width()).max().unwrap_or(0);
    facts.iter().map(|(name, fact)| wrapped(fact, &format!("  {name:widest$}  "), Style::new(), width)).collect()
}

/// Cells of words wrap so that the table fits in `columns`. Figures never do, nor does anything without a limit.
pub fn table(grid: &Grid, columns: Option<u16>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_delimiter(BREAK);
    if let Some(columns) = columns {
        table.set_content_arrangement(ContentArrangement::Dynamic).set_width(columns);
    }
    for row in [&grid.headers].into_iter().chain(&grid.rows) {
        table.add_row(
            row.iter().map(|cell| if columns.is_some() { with_breaks(cell) } else { terminal_line(cell).into_owned() }),
        );
    }
    for (at, (column, &is_figure)) in table.column_iter_mut().zip(&grid.is_figure).enumerate() {
        column.set_padding((if at == 0 { 0 } else { GAP }, 0));
        if is_figure {
            column.set_constraint(ColumnConstraint::ContentWidth).set_cell_alignment(CellAlignment::Right);
        }
    }
    let style = |number| if number == 0 { Style::new().bold() } else { Style::new() };
    let lines = table.lines().map(|line| if columns.is_some() { line.replace(BREAK, "") } else { line });
    lines.enumerate().map(|(number, line)| painted(line.trim_end(), style(number))).collect()
}

/// Paths and models' names have no spaces, so they may wrap after a slash or a hyphen too.
fn with_breaks(cell: &str) -> String {
    terminal_line(cell).split_inclusive([' ', '/', '-']).collect::<Vec<_>>().join(&BREAK.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_uses_the_width_that_it_has_and_cuts_nothing() {
        let name = "the 漢字 rules of the whole payments team";
        let grid = Grid::new(&["Hook"], &["Units"]).with_rows([[name.to_owned(), "12,345".to_owned()]]);
        let lines = |columns| anstream::adapter::strip_str(&table(&grid, Some(columns))).to_string();
        assert_eq!(lines(120), format!("Hook{}Units\n{name}  12,345\n", " ".repeat(40)));
        let narrow = lines(30);
        assert!(narrow.lines().all(|line| line.width() <= 30), "{narrow}");
        assert!(name.split(' ').chain(["12,345"]).all(|word| narrow.contains(word)), "{narrow}");
    }

    #[test]
    fn a_name_without_spaces_wraps_between_its_parts() {
        let row = ["claude-haiku-20251001", "$4.09"].map(str::to_owned);
        let lines = table(&Grid::new(&["Model"], &["Cost"]).with_rows([row]), Some(26));
        let first_words: Vec<&str> = lines.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
        assert_eq!(first_words.concat(), "claude-haiku-20251001");
        assert_eq!(first_words.last(), Some(&"20251001"));
    }
}
