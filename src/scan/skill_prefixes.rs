//! A prefix such as `team:` in a skill's name is a plugin's, unless some session shows that the user chose it.

use crate::client::plugins::plugin_of_skill;
use crate::model::{ContextItem, Delivery, Part, SkillOwner, Source};
use foldhash::HashSet;

/// Only a skill that was invoked shows its folder, and that settles the others with its prefix.
pub fn take_own_from_plugins(deliveries: &mut [Delivery], items: &mut [ContextItem]) {
    let own_bodies =
        deliveries.iter().filter(|row| row.source == Source::SkillBody && row.skill_owner == Some(SkillOwner::User));
    let own: HashSet<String> =
        own_bodies.filter_map(|row| Some(plugin_of_skill(row.name.as_ref()?)?.to_owned())).collect();
    if own.is_empty() {
        return;
    }
    for row in deliveries.iter_mut().filter(|row| row.skill_owner.is_some() && row.marketplace.is_none()) {
        if row.path.is_none() && row.plugin.as_deref().is_some_and(|prefix| own.contains(prefix)) {
            (row.skill_owner, row.plugin) = (None, None);
        }
    }
    let with_a_plugin = deliveries.iter().filter(|row| matches!(row.source, Source::Skill | Source::SkillBody));
    let still_a_plugins: HashSet<_> = with_a_plugin.filter(|row| row.plugin.is_some()).map(|row| &row.label).collect();
    for item in items.iter_mut().filter(|item| item.part == Part::Skills && !still_a_plugins.contains(&item.label)) {
        item.plugin = None;
    }
}
