//! What every command has to know of `shortfall rescue`: its entries, and the user's choices for it.

use super::delivery::Delivery;
use super::own_commands::find_own_calls;
use crate::text::secrets::mask;
use serde::Deserialize;

pub const DEFAULT_BUDGET: u64 = 60_000;

/// What stands in each command that `rescue --install` writes, before the entry's name.
pub const ENTRY_ARGUMENTS: &str = "rescue --entry";

/// Whether a hook's command runs `rescue`, be it written by `--install` or by hand.
pub fn is_rescue_command(command: &str) -> bool {
    let is_hook_call = |arguments: &Vec<String>| {
        let changes_settings = arguments.iter().any(|argument| argument == "--install" || argument == "--uninstall");
        arguments.first().is_some_and(|subcommand| subcommand == "rescue") && !changes_settings
    };
    find_own_calls(command).iter().any(is_hook_call)
}

/// Whether a hook's command runs any of this program's commands.
pub fn runs_this_program(command: &str) -> bool {
    !find_own_calls(command).is_empty()
}

/// The `[rescue]` table of `shortfall.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RescuePolicy {
    budget_units: Option<u64>,
    /// Labels or whole commands.
    exempt_hooks: Vec<String>,
    exempt_plugins: Vec<String>,
}

impl RescuePolicy {
    /// The most text that one context gets from it.
    pub fn budget(&self) -> u64 {
        self.budget_units.unwrap_or(DEFAULT_BUDGET)
    }

    /// Takes on the choices of a file that outranks this one.
    pub fn overlay(&mut self, other: Self) {
        self.budget_units = other.budget_units.or(self.budget_units);
        self.exempt_hooks.extend(other.exempt_hooks);
        self.exempt_plugins.extend(other.exempt_plugins);
    }

    pub fn exempts(&self, text: &Delivery) -> bool {
        let names = [Some(&text.label), text.name.as_ref(), text.command.as_ref()];
        let is_its_name = |hook: &String| names.iter().flatten().any(|name| ***name == *hook || ***name == mask(hook));
        // The client's own id for a plugin is `name@marketplace`.
        let is_its_plugin = |plugin: &String| plugin.split('@').next() == text.plugin.as_deref();
        self.exempt_hooks.iter().any(is_its_name) || self.exempt_plugins.iter().any(is_its_plugin)
    }
}
