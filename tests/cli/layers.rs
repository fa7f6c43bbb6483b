//! The source keeps to the layout that docs/architecture.md gives.

use crate::support::in_repository;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree};
use walkdir::WalkDir;

/// A module, or an item in one, from the crate's root: `["report", "audit"]`.
type ModulePath = Vec<String>;

/// The paths that one file names, in `use` items and in its code.
#[derive(Default)]
struct NamedPaths(Vec<ModulePath>);

impl NamedPaths {
    fn add_tree(&mut self, tree: &UseTree, prefix: &[String]) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&path.tree, &with(&path.ident)),
            UseTree::Group(group) => group.items.iter().for_each(|item| self.add_tree(item, prefix)),
            UseTree::Name(name) => self.0.push(with(&name.ident)),
            UseTree::Rename(rename) => self.0.push(with(&rename.ident)),
            UseTree::Glob(_) => self.0.push(prefix.to_vec()),
        }
    }
}

impl Visit<'_> for NamedPaths {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_tree(&item.tree, &[]);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.0.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    /// The only modules inside a file are its tests, which may use anything.
    fn visit_item_mod(&mut self, _: &ItemMod) {}
}

/// Every file in a folder under `src/`, with its text.
fn modules() -> BTreeMap<ModulePath, String> {
    let root = in_repository("src");
    let files = WalkDir::new(&root).min_depth(2).into_iter().flatten().map(walkdir::DirEntry::into_path);
    let module = |file: &Path| {
        let stem = file.strip_prefix(&root).unwrap().with_extension("");
        stem.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod").collect()
    };
    let sources = files.filter(|file| file.extension().is_some_and(|extension| extension == "rs"));
    sources.map(|file| (module(&file), fs::read_to_string(&file).unwrap())).collect()
}

/// For each file, the other files that it names. A `pub use` counts too.
fn imports() -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
    let modules = modules();
    let resolve = |from: &ModulePath, path: ModulePath| {
        let ups = path.iter().take_while(|part| *part == "super").count();
        let mut full =
            if path[0] == "crate" { path[1..].to_vec() } else { [&from[..from.len() - ups], &path[ups..]].concat() };
        while !modules.contains_key(&full) {
            full.pop()?;
        }
        Some(full).filter(|module| module != from)
    };
    let of_file = |(module, text): (&ModulePath, &String)| {
        let mut paths = NamedPaths::default();
        paths.visit_file(&syn::parse_file(text).unwrap());
        (module.clone(), paths.0.into_iter().filter_map(|path| resolve(module, path)).collect())
    };
    modules.iter().map(of_file).collect()
}

#[test]
fn a_folder_uses_only_those_above_it_in_the_architectures_table() {
    let page = fs::read_to_string(in_repository("docs/architecture.md")).unwrap().replace("\r\n", "\n");
    let table = page.split_once("| folder under `src/`").unwrap().1.split_once("\n\n").unwrap().0;
    let layers: Vec<&str> = table.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    let rank = |module: &ModulePath| {
        layers
            .iter()
            .position(|layer| *layer == module[0])
            .unwrap_or_else(|| panic!("{} is not in the table", module[0]))
    };
    for (module, used) in imports() {
        for other in used {
            assert!(rank(&other) <= rank(&module), "{module:?} uses {other:?}");
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut left = imports();
    assert!(left.values().map(BTreeSet::len).sum::<usize>() > 1_000, "the imports were not found");
    // Take away each file that uses none of those left, or that none of them uses. Only circles remain.
    loop {
        let before = left.clone();
        let is_used = |module: &ModulePath| before.values().any(|used| used.contains(module));
        left.retain(|module, used| is_used(module) && used.iter().any(|other| before.contains_key(other)));
        if left.len() == before.len() {
            break;
        }
    }
    assert!(
        left.is_empty(),
        "these are in a circle: {:?}",
        left.keys().map(|module| module.join("::")).collect::<Vec<_>>()
    );
}

#[test]
fn report_sees_no_tables_and_opens_no_file() {
    for (module, used) in imports().iter().filter(|(module, _)| module[0] == "report") {
        let reads =
            |other: &&ModulePath| ["system", "setup", "transcript", "delivery", "scan", "export"].contains(&&*other[0]);
        assert_eq!(used.iter().find(reads), None, "{module:?}");
    }
    for (module, text) in modules().iter().filter(|(module, _)| module[0] == "report") {
        assert!(!text.contains("std::fs") && !text.contains("Tables"), "{module:?}");
    }
}

#[test]
fn client_and_analysis_open_no_file() {
    for (module, text) in modules().iter().filter(|(module, _)| ["client", "analysis"].contains(&&*module[0])) {
        for reader in ["std::fs", "system::files", "crate::setup", "crate::transcript", "crate::scan"] {
            assert!(!text.contains(reader), "{module:?} uses {reader}");
        }
    }
}
