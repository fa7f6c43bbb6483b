//! The breakdowns that `--by` names.

use crate::analysis::spend::{BillGroup, OwnerCost, Spend};
use crate::model::Source;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum By {
    Part,
    Plugin,
    Skill,
    Mcp,
    Agent,
    Hook,
    Tool,
    Day,
    Week,
    Month,
    Project,
    Model,
    Session,
    Machine,
}

/// The rows of one breakdown.
pub enum Rows<'s> {
    Parts,
    Owners(&'s [OwnerCost]),
    Senders(Source),
    Groups(&'s [BillGroup]),
}

impl By {
    pub fn rows(self, spend: &Spend) -> Rows<'_> {
        match self {
            Self::Part => Rows::Parts,
            Self::Plugin => Rows::Owners(&spend.by_plugin),
            Self::Skill => Rows::Owners(&spend.by_skill),
            Self::Mcp => Rows::Owners(&spend.by_mcp),
            Self::Agent => Rows::Owners(&spend.by_agent),
            Self::Hook => Rows::Senders(Source::Hook),
            Self::Tool => Rows::Senders(Source::Tool),
            Self::Day => Rows::Groups(&spend.by_day),
            Self::Week => Rows::Groups(&spend.by_week),
            Self::Month => Rows::Groups(&spend.by_month),
            Self::Project => Rows::Groups(&spend.by_project),
            Self::Model => Rows::Groups(&spend.by_model),
            Self::Session => Rows::Groups(&spend.by_session),
            Self::Machine => Rows::Groups(&spend.by_machine),
        }
    }

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Part => "Part",
            Self::Plugin => "Plugin",
            Self::Skill => "Skill",
            Self::Mcp => "MCP server",
            Self::Agent => "Subagent",
            Self::Hook => "Hook",
            Self::Tool => "Tool",
            Self::Day => "Day",
            Self::Week => "Week",
            Self::Month => "Month",
            Self::Project => "Project",
            Self::Model => "Model",
            Self::Session => "Session",
            Self::Machine => "Machine",
        }
    }
}
