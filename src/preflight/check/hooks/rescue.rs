//! Which previews the installed `rescue` will make whole in the next session.

use crate::model::Delivery;
use crate::model::rescue::RescuePolicy;
use crate::setup::hooks::ConfiguredHook;
use crate::text::time::Time;
use std::fs;

/// Takes the texts that `entry`, one of `rescue`'s hooks, will mend out of `texts`.
pub fn take_mended(
    texts: &mut Vec<Delivery>,
    entry: &ConfiguredHook,
    policy: &RescuePolicy,
    is_authored: impl Fn(&Delivery) -> bool,
) -> Vec<Delivery> {
    let written = fs::metadata(&entry.declared_in).and_then(|file| file.modified()).ok().map(Time::from);
    // A plugin's files can be much older than its install.
    let installed = written.max(entry.plugin.as_ref().and_then(|plugin| plugin.installed));
    // What it has failed to mend once, for whatever reason, it is not trusted with again.
    let has_failed = |text: &Delivery| text.is_loss && text.time.is_some() && text.time > installed;
    let mut budget_left = policy.budget();
    let is_mended = |text: &mut Delivery| {
        // An author's users do not have `rescue`.
        if !text.can_be_rescued() || policy.exempts(text) || is_authored(text) {
            return false;
        }
        let needed = text.rescued_units.filter(|_| text.is_rescued()).or(text.size()).unwrap_or(u64::MAX);
        let fits = needed <= budget_left;
        budget_left = budget_left.saturating_sub(needed);
        fits && !has_failed(text)
    };
    texts.extract_if(.., is_mended).collect()
}
