//! The client's own tools.

use crate::text::words::is_listed;

const BUILT_IN: &str = "Agent AskUserQuestion Bash BashOutput CronCreate CronDelete CronList Edit EnterPlanMode \
    EnterWorktree ExitPlanMode ExitWorktree Glob Grep KillBash KillShell LS LSP ListMcpResourcesTool Monitor MultiEdit \
    NotebookEdit NotebookRead PowerShell PushNotification Read ReadMcpResourceTool RemoteTrigger ReportFindings \
    ScheduleWakeup SendMessage Skill SlashCommand StructuredOutput Task TaskCreate TaskGet TaskList TaskOutput TaskStop \
    TaskUpdate TeamCreate TeamDelete TodoRead TodoWrite ToolSearch WebFetch WebSearch Workflow Write";
/// Each of these tools makes a call of its own to a model.
pub const CALLING_TOOLS: [&str; 2] = ["WebSearch", "WebFetch"];
pub const SUBAGENT_TOOLS: [&str; 2] = ["Agent", "Task"];

/// False for an MCP server's tool, one that a program built on the SDK adds, and one that is newer than this list.
pub fn is_built_in(tool: &str) -> bool {
    is_listed(BUILT_IN, tool)
}

pub fn is_shell(tool: &str) -> bool {
    matches!(tool, "Bash" | "PowerShell")
}
