//! Where the money went: the bill's parts over time and in all, and the cache rebuilds.

use super::charts;
use super::rows::bars;
use crate::analysis::overview::Overview;
use crate::analysis::spend::{PartCost, RebuildCost, Spend};
use crate::model::{Part, RebuildCause};
use crate::report::document::{Block, Document, Grid, Tone};
use crate::report::spend::{self, bill::billed_cost};
use crate::report::titles::in_words;
use crate::text::words::{grouped, percent, usd};

pub fn add_bill(document: &mut Document, Overview { spend, timeline, .. }: &Overview) {
    if spend.parts.is_empty() {
        return;
    }
    document.heading("Where the money went");
    document.blocks.extend(charts::bill::draw(timeline, spend).map(Block::Figure));
    let row = |part: &PartCost| {
        let share = part.share_of_bill.map(|share| percent(share, 1.0)).unwrap_or_default();
        [in_words(part.part.as_str()), meaning(part.part).to_owned(), billed_cost(&spend.billed, part.cost_usd), share]
    };
    document.grid(Grid::new(&["Part", "Holds"], &["Cost", "Of bill"]).with_rows(spend.parts.iter().map(row)));
    spend::add_caveats(spend, document);
}

pub fn meaning(part: Part) -> &'static str {
    match part {
        Part::Opening => "The system prompt and tools, where a transcript does not itemise them",
        Part::SystemPrompt => "Claude Code's own instructions",
        Part::ToolDefinitions => "Each tool's description and schema",
        Part::Instructions => "CLAUDE.md files, memory, and MCP servers' instructions",
        Part::Skills => "The listing of skills, and their bodies",
        Part::Agents => "The listing of subagents",
        Part::Hooks => "What hooks sent",
        Part::Prompts => "What people typed, pasted or mentioned",
        Part::Replies => "The model's earlier output, sent to it again",
        Part::ToolResults => "What tools returned, carried in every later request",
        Part::Reminders => "What Claude Code adds by itself",
        Part::Summaries => "What a compaction leaves",
        Part::Output => "What the model wrote, thinking included",
        Part::SideCalls => "Calls that leave no response, advisors and web searches",
        Part::Unexplained => "What nothing in the transcripts accounts for",
    }
}

pub fn add_rebuilds(document: &mut Document, spend: &Spend) {
    if spend.rebuilds.is_empty() {
        return;
    }
    document.heading("Cache rebuilds");
    let cost = spend.rebuilds_usd().zip(spend.billed.total_usd).map_or_else(String::new, |(cost, bill)| {
        let at_least = if spend.unpriced_models.is_empty() { "" } else { "at least " };
        format!(
            " That cost {at_least}{} more than reading it, or {} of the bill above.",
            usd(cost),
            percent(cost, bill)
        )
    });
    document.paragraph(Tone::Plain, format!("These requests wrote to the cache what had been there before.{cost}"));
    let row = |rebuild: &RebuildCost| {
        let cost = rebuild.cost_usd.map_or_else(|| "unpriced".to_owned(), usd);
        [cause_in_words(rebuild.cause).to_owned(), cost, grouped(rebuild.requests), grouped(rebuild.tokens)]
    };
    let grid = Grid::new(&["Cause"], &["Extra cost", "Requests", "Tokens"]).with_rows(spend.rebuilds.iter().map(row));
    document.blocks.push(bars(grid, spend.rebuilds.iter().map(|rebuild| rebuild.cost_usd.unwrap_or(0.0))));
}

fn cause_in_words(cause: RebuildCause) -> &'static str {
    match cause {
        RebuildCause::Expired => "The cache had expired",
        RebuildCause::ModelChanged => "The model changed",
        RebuildCause::ToolsChanged => "The tools changed",
        RebuildCause::SystemChanged => "The system prompt changed",
        RebuildCause::MessagesChanged => "Earlier messages changed",
        RebuildCause::Unknown => "Unknown",
    }
}
