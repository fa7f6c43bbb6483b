//! Where a plugin's name stands in the client's paths and names.

use regex::Regex;
use std::sync::LazyLock;

/// What a plugin's command has in place of its folder. The transcript does not expand it.
pub const ROOT_VARIABLE: &str = "CLAUDE_PLUGIN_ROOT";

/// What a path tells of the plugin that it leads into.
#[derive(Debug, Default, PartialEq)]
pub struct PluginPath<'a> {
    pub marketplace: &'a str,
    /// `None` in a marketplace's own folder, which may hold many plugins.
    pub name: Option<&'a str>,
    pub version: Option<&'a str>,
}

impl<'a> PluginPath<'a> {
    /// From the path in `text` that tells most. `text` may be a command or an error.
    pub fn within(text: &'a str) -> Option<Self> {
        static PATH: LazyLock<Regex> = LazyLock::new(|| {
            let (slash, name) = (r"[/\\]+", r"[A-Za-z0-9_][A-Za-z0-9_.-]*");
            let cached = format!("cache{slash}({name}){slash}({name})(?:{slash}({name}){slash})?");
            Regex::new(&format!("(?-u)plugins{slash}(?:{cached}|marketplaces{slash}({name}))"))
                .expect("the pattern is valid")
        });
        let path = |found: regex::Captures<'a>| {
            let part = |group| found.get(group).map(|part| part.as_str());
            Some(Self { marketplace: part(1).or(part(4))?, name: part(2), version: part(3) })
        };
        PATH.captures_iter(text).filter_map(path).max_by_key(|path| (path.name.is_some(), path.version.is_some()))
    }
}

/// A plugin's skills and agents are listed as `PLUGIN:NAME`.
pub fn plugin_of_skill(name: &str) -> Option<&str> {
    name.split_once(':').map(|(plugin, _)| plugin)
}

/// A plugin's MCP servers are named `plugin:PLUGIN:NAME`.
pub fn plugin_of_server(name: &str) -> Option<&str> {
    plugin_of_skill(name.strip_prefix("plugin:")?)
}

/// Their tools are named `mcp__plugin_PLUGIN_NAME__TOOL`. Plugins' names have hyphens, not underscores.
pub fn plugin_of_tool(name: &str) -> Option<&str> {
    name.strip_prefix("mcp__plugin_")?.split_once('_').map(|(plugin, _)| plugin)
}

/// An MCP server's tools are named `mcp__SERVER__TOOL`.
pub fn server_of_tool(name: &str) -> Option<&str> {
    name.strip_prefix("mcp__")?.split_once("__").map(|(server, _)| server)
}

/// A server's name as its tools have it.
pub fn server_name(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

/// A mod is a plugin whose hooks are JavaScript modules. Each string of its context has this cap.
pub const MOD_CONTEXT_CAP: u64 = 100_000;

/// A mod's `hookName` is like `prompt.submit`, and any other hook's like `PostToolUse:Bash`.
pub fn is_mod_event(hook_name: &str) -> bool {
    let is_dotted_name = hook_name.contains('.')
        && hook_name.chars().all(|character| character.is_ascii_alphabetic() || character == '.');
    is_dotted_name && hook_name.starts_with(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marketplaces_folder_names_no_plugin() {
        let parts = |text| PluginPath::within(text).map(|path| (path.marketplace, path.name, path.version));
        assert_eq!(parts(r#"R="$HOME/.claude/plugins/marketplaces/shop/plugin""#), Some(("shop", None, None)));
        assert_eq!(
            parts("ls $C/plugins/cache/shop/memo/[0-9]*/ || cd $C/plugins/marketplaces/shop"),
            Some(("shop", Some("memo"), None))
        );
        assert_eq!(
            parts(r"C:\u\.claude\plugins\cache\shop\memo\1.2.0\x.js"),
            Some(("shop", Some("memo"), Some("1.2.0")))
        );
        assert_eq!(parts("/app/plugins/memo/x.sh"), None);
    }
}
