//! The scan: transcripts in parallel, then one set of tables in which nothing counts twice.
//!
//! `one_file` reads and judges a transcript. `assemble` joins the files' rows and their `sessions`, keeps the copy that
//! `lineage` finds to be the first, has `carry_costs` price each delivery, and has `saved_files` tie each saved file to
//! one. Along the way, `shared_ids` tells a gateway's responses apart, `context_items` makes rows of each file's
//! account, and `skill_prefixes` finds the prefixes that are no plugin's.
//!
//! `plain_text` and `plain_sums` save memory where only sums are wanted. `priced_findings` adds the few costs that an
//! audit gives. `texts` reads a single transcript again, for a command that needs the texts themselves.

mod assemble;
mod carry_costs;
mod context_items;
mod lineage;
mod one_file;
mod options;
mod placed;
mod plain_sums;
mod plain_text;
mod priced_findings;
mod saved_files;
mod sessions;
pub mod shared_ids;
mod skill_prefixes;
mod texts;

pub use crate::transcript::Detail;
pub use assemble::Scanned;
pub use options::Options;
pub use texts::{DeliveryText, compactions, texts};

use crate::delivery::cache::Cache;
use crate::model::Tables;
use crate::transcript::discover::{Found, discover};
use crate::transcript::saved::SavedFiles;
use anyhow::{Context, Result};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::{Mutex, PoisonError};

pub fn scan(options: &Options) -> Result<Scanned> {
    for root in &options.roots {
        root.metadata().with_context(|| root.display().to_string())?;
    }
    let Found { mut transcripts, saved, problems } = discover(&options.roots);
    // Large files start first, so that no thread is left alone with one at the end.
    transcripts.sort_by_key(|file| Reverse(file.size));
    let bytes = transcripts.iter().map(|file| file.size).sum();
    if let Some(progress) = &options.progress {
        progress.set_length(bytes);
    }
    let cache = Cache::new(SavedFiles::new(saved), options.limits.clone());
    // Rows join one list as each file ends, so that memory never holds them twice.
    let gathered = Mutex::new(assemble::Gathered::with_room_for(bytes, options));
    transcripts.iter().par_bridge().for_each(|file| {
        let rows = one_file::read(file, &cache, options);
        gathered.lock().unwrap_or_else(PoisonError::into_inner).add(rows);
    });
    let mut scanned = gathered.into_inner().unwrap_or_else(PoisonError::into_inner).assemble(&cache, options);
    scanned.tables.problems.extend(problems);
    if options.detail == Detail::Losses {
        price_findings(&mut scanned.tables, options)?;
    }
    if options.is_unordered {
        scanned.tables.sort_small_tables()
    } else {
        scanned.tables.sort()
    }
    Ok(scanned)
}

fn price_findings(tables: &mut Tables, options: &Options) -> Result<()> {
    let ids = priced_findings::rows_to_price(tables);
    let mut roots = priced_findings::files_of(&ids, tables);
    // The costs in a file that has just been deleted stay unknown.
    roots.retain(|file| file.is_file());
    if !roots.is_empty() {
        let Options { limits, prices, filter, aliases, .. } = options;
        let (limits, prices, filter, aliases) = (limits.clone(), prices.clone(), filter.clone(), aliases.clone());
        let again = Options { roots, limits, prices, filter, aliases, is_unordered: true, ..Options::default() };
        priced_findings::copy_costs(&ids, &scan(&again)?.tables, tables);
    }
    Ok(())
}
