//! How the client names folders and files. These paths come from any platform, so they are strings.

use super::events::known_events;
use super::verdict::Channel;
use crate::system::compression::without_compression_ending;

pub const PROJECTS: &str = "projects";
pub const SAVED_FILES: &str = "tool-results";
pub const SUBAGENTS: &str = "subagents";

/// A longer folder name is cut here and given a hash.
pub const LONGEST_FOLDER_NAME: usize = 200;

/// The folder under `projects/` for a working directory.
pub fn project_folder(cwd: &str) -> String {
    let letter = |unit: u16| char::from_u32(unit.into()).filter(char::is_ascii_alphanumeric).unwrap_or('-');
    cwd.encode_utf16().map(letter).collect()
}

pub fn components(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !part.is_empty())
}

pub fn base_name(path: &str) -> &str {
    components(path).next_back().unwrap_or(path)
}

/// The repository that a working directory counts toward: a worktree's, or else its own.
pub fn repository(cwd: &str) -> &str {
    let worktrees = ["/.claude/worktrees/", "\\.claude\\worktrees\\"];
    worktrees.iter().find_map(|marker| cwd.split_once(marker)).map_or(cwd, |(repository, _)| repository)
}

/// The part of a path below its owner's home folder, for finding it again in a copied home.
pub fn below_home(path: &str) -> Option<Vec<&str>> {
    let parts: Vec<&str> = components(path).skip_while(|part| part.ends_with(':')).collect();
    match parts.as_slice() {
        ["home" | "Users", _, rest @ ..] | ["root", rest @ ..] => Some(rest.to_vec()),
        _ => None,
    }
}

/// A saved file's place, which holds in a copied archive.
#[derive(Debug, PartialEq)]
pub struct SavedName<'a> {
    /// The session folder; `None` if a publisher's tool redacted it.
    pub session: Option<&'a str>,
    /// As the client gave it, before any compression.
    pub name: &'a str,
}

impl<'a> SavedName<'a> {
    pub fn of(path: &'a str) -> Self {
        let mut parts = components(path).rev();
        let name = without_compression_ending(parts.next().unwrap_or(path));
        Self { session: (parts.next() == Some(SAVED_FILES)).then(|| parts.next()).flatten(), name }
    }
}

/// What the name of a hook's saved file tells.
#[derive(Clone, Copy)]
pub struct HookFileName {
    pub channel: Option<Channel>,
    /// Only newer releases name it.
    pub event: Option<&'static str>,
    /// Plain output does not tell.
    pub is_of_a_tool_call: bool,
}

impl HookFileName {
    /// `None` for a tool's file.
    pub fn parse(name: &str) -> Option<Self> {
        let words = name.strip_prefix("hook-")?.trim_end_matches(".txt");
        let channel = match words.rsplit('-').next()? {
            "additionalContext" => Some(Channel::AdditionalContext),
            "systemMessage" => Some(Channel::SystemMessage),
            "stdout" => Some(Channel::Stdout),
            "initialUserMessage" => Some(Channel::InitialMessage),
            "blockingError" => Some(Channel::Stderr),
            _ => None,
        };
        let event = known_events().find(|event| words.split('-').any(|word| word == *event));
        Some(Self { channel, event, is_of_a_tool_call: words.starts_with("toolu_") || words.starts_with("hook-") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_are_read_on_any_platform() {
        let saved = SavedName::of(r"C:\Users\a b\.claude\projects\C--x\s1\tool-results\f.txt");
        assert_eq!(saved, SavedName { session: Some("s1"), name: "f.txt" });
        assert_eq!(repository(r"C:\x\.claude\worktrees\y\z"), r"C:\x");
        assert_eq!(below_home(r"C:\Users\a\code\x"), Some(vec!["code", "x"]));
        assert_eq!(project_folder("/a.b/😀"), "-a-b---");
    }
}
