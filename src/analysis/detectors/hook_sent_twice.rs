//! Two hooks sent the same text on one event, so every request pays for it twice.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::{Delivery, Flaw, Outcome};

pub const DETECTOR: Detector = Detector {
    name: "hook-sent-twice",
    weight: Weight::Warning,
    headline: "sent its text twice",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.flaw == Some(Flaw::SentTwice) && case.text.outcome == Outcome::Whole
}

fn advise(case: &Case) -> Advice {
    let original = case.beside.first().copied();
    let both = || [case.text].into_iter().chain(original);
    let own_file = both().filter(|text| !text.is_from_a_plugin()).find_map(|text| text.declared_in.as_ref());
    let is_one_install = original.is_some_and(|it| it.declared_in.is_some() && it.declared_in == case.text.declared_in);
    let advice = match own_file {
        Some(file) => Advice::new(case, format!("Remove its entry from {file}.")),
        // One plugin can be installed from two marketplaces.
        _ if both().all(Delivery::is_from_a_plugin) && !is_one_install => {
            Advice::new(case, "Two installed plugins send it. Turn one of them off, with /plugin.")
        }
        _ => Advice::edit(case, "Remove one of the two entries that send it."),
    };
    advice.because(format!("{} sent the same text", original.map_or_else(|| "another hook".to_owned(), sender)))
}

fn sender(text: &Delivery) -> String {
    match (&text.plugin, &text.declared_in) {
        (Some(plugin), _) => format!("the hook {} of the plugin {plugin}", text.label),
        (None, Some(file)) => format!("the hook {} in {file}", text.label),
        _ => format!("another entry, {},", text.label),
    }
}
