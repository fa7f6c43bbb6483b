//! Which table is the ledger, in a file that holds several.

use crate::ledger::names::key;
use crate::ledger::options::Options;
use crate::ledger::reading::headings;
use crate::text::words::some_of;
use anyhow::{Result, bail, ensure};

/// Picks among named tables with their columns: the one that `--table` names, or the only ledger.
pub fn choose_table(tables: &[(String, Vec<String>)], options: &Options) -> Result<usize> {
    let listed = |indexes: &[usize]| some_of(&indexes.iter().map(|&at| &tables[at].0).collect::<Vec<_>>(), 20);
    let all: Vec<usize> = (0..tables.len()).collect();
    ensure!(!all.is_empty(), "it holds no table");
    if let Some(wanted) = &options.table {
        let found = (tables.iter().position(|(name, _)| name == wanted))
            .or_else(|| tables.iter().position(|(name, _)| key(name) == key(wanted)))
            .or_else(|| wanted.parse::<usize>().ok()?.checked_sub(1).filter(|at| *at < tables.len()));
        return found.ok_or_else(|| anyhow::anyhow!("it has no table {wanted:?}; --table takes {}", listed(&all)));
    }
    let ledgers: Vec<usize> =
        all.iter().copied().filter(|&at| headings::head_a_ledger(&tables[at].1, options)).collect();
    match (ledgers.as_slice(), all.as_slice()) {
        ([only], _) | ([], [only]) => Ok(*only),
        ([], _) => bail!("no table looks like a ledger; choose one of {} with --table", listed(&all)),
        _ => bail!("several tables could be the ledger; choose one of {} with --table", listed(&ledgers)),
    }
}
