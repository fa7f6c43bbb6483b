//! The users' texts that hold a backtick. A page's sentences quote them, and must not take that for the start of code.

use crate::model::{Tables, Text};
use foldhash::HashSet;

pub fn texts_with_one(tables: &Tables) -> HashSet<Text> {
    let of_deliveries = tables.deliveries.iter().flat_map(|row| {
        let places = [&row.project, &row.repository, &row.path, &row.declared_in];
        let names = [&row.name, &row.event, &row.plugin, &row.marketplace, &row.reason];
        places.into_iter().chain(names).flatten().chain([&row.label])
    });
    let of_items = tables.context_items.iter().flat_map(|item| item.plugin.iter().chain(&item.mcp_server));
    let of_requests = tables.requests.iter().flat_map(|row| row.advisor_model.iter().chain([&row.model]));
    let of_hooks = tables.declared_hooks.iter().flat_map(|row| [&row.project, &row.label, &row.event]);
    let others = (tables.hook_runs.iter().flat_map(|row| [&row.label, &row.event]))
        .chain(tables.side_calls.iter().map(|row| &row.model))
        .chain(tables.problems.iter().filter_map(|row| row.release.as_ref()));
    let all = of_deliveries.chain(of_items).chain(of_requests).chain(of_hooks).chain(others);
    all.filter(|text| text.contains('`')).cloned().collect()
}
