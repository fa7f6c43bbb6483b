//! Parts that are kept as files, so that a hook which only prints them needs no `shortfall`.

use super::MOST_PARTS;
use super::part_ownership::{Manifest, PartSource, compute_part_checksum};
use crate::client::shipped_parts::{build_manifest_name, file_name, number_in};
use crate::system::files::{if_present, read_document};
use crate::system::ownership::{read_existing_output, rename_edited_file};
use crate::system::whole_file::WholeFile;
use anyhow::{Context, Result, anyhow, ensure};
use std::fs;
use std::path::{Path, PathBuf};

pub struct Shipment<'a> {
    pub folder: &'a Path,
    /// The name of the text's file.
    pub name: &'a str,
    /// The event that the parts are wrapped for, if they are.
    pub event: Option<&'a str>,
    /// What each file holds.
    pub parts: Vec<String>,
    /// How many of `parts` must exist. The rest is the default spare, which earlier releases did not write.
    pub required_count: usize,
    pub source: PartSource<'a>,
    /// The commands of the hooks that could print the parts.
    pub hook_commands: Vec<String>,
}

/// A file that an earlier run wrote as a part.
struct ExistingPart {
    number: usize,
    content: String,
    is_edited: bool,
}

impl Shipment<'_> {
    pub fn files(&self) -> Vec<PathBuf> {
        (1..=self.parts.len()).map(|number| self.build_part_path(number)).collect()
    }

    /// Writes the parts, and removes those of an earlier, longer text. Returns the new paths of the parts that the
    /// user had edited. If a part's name belongs to another file, it changes nothing.
    pub fn write(&self) -> Result<Vec<PathBuf>> {
        let manifest = Manifest::read(&self.build_manifest_path())?;
        let existing_parts = self.find_existing_parts(manifest.as_ref());
        self.verify_replaceable(&existing_parts, manifest.as_ref())?;
        fs::create_dir_all(self.folder).with_context(|| self.folder.display().to_string())?;
        let mut edited_paths = Vec::new();
        for part in existing_parts {
            let path = self.build_part_path(part.number);
            if part.is_edited {
                edited_paths.push(rename_edited_file(&path)?);
            } else if part.number > self.parts.len() {
                fs::remove_file(&path).with_context(|| path.display().to_string())?;
            }
        }
        for (path, part) in self.files().iter().zip(&self.parts) {
            write_file(path, part)?;
        }
        let checksums = self.parts.iter().map(|part| compute_part_checksum(part)).collect();
        let manifest = Manifest { source: self.source.build_id(self.folder)?, checksums };
        write_file(&self.build_manifest_path(), &(serde_json::to_string_pretty(&manifest)? + "\n"))?;
        Ok(edited_paths)
    }

    /// How the folder differs from what `write` would leave, in a line for each file.
    pub fn differences(&self) -> Result<Vec<String>> {
        let mut differences = Vec::new();
        let printed_numbers = self.find_printed_numbers();
        for (number, part) in (1..).zip(&self.parts) {
            let file = self.build_part_path(number);
            let is_required = number <= self.required_count || printed_numbers.contains(&number);
            match if_present(&file, read_document)? {
                None if is_required => differences.push(format!("{} is missing", file.display())),
                // A checkout may have changed the line ends, and an editor the last one.
                Some(held) if held.replace("\r\n", "\n").trim_end() != part.trim_end() => {
                    differences.push(format!("{} is out of date", file.display()));
                }
                _ => {}
            }
        }
        let manifest = Manifest::read(&self.build_manifest_path())?;
        for part in self.find_existing_parts(manifest.as_ref()) {
            if part.number > self.parts.len() {
                differences.push(format!("{} is left over", self.build_part_path(part.number).display()));
            }
        }
        Ok(differences)
    }

    /// Where the hooks print some of this text's parts: each part that they lack, and each that they print in vain.
    pub fn faults_in_entries(&self) -> Vec<String> {
        let name = |number| file_name(self.name, self.event, number);
        let printed = self.find_printed_numbers();
        let lacking = (1..=self.required_count).filter(|number| !printed.is_empty() && !printed.contains(number));
        let in_vain = printed.iter().filter(|number| **number > self.parts.len());
        (lacking.map(|number| format!("no hook prints {}", name(number))))
            .chain(in_vain.map(|number| format!("a hook prints {}, which is no longer a part", name(*number))))
            .collect()
    }

    fn find_printed_numbers(&self) -> Vec<usize> {
        let directory_name = Path::new(self.folder.file_name().unwrap_or_default());
        let find_number = |command: &String| {
            let number = number_in(command)?;
            let ending = directory_name.join(file_name(self.name, self.event, number));
            shlex::split(command)?.iter().any(|word| Path::new(word).ends_with(&ending)).then_some(number)
        };
        self.hook_commands.iter().filter_map(find_number).collect()
    }

    fn find_existing_parts(&self, manifest: Option<&Manifest>) -> Vec<ExistingPart> {
        let mut existing_parts: Vec<ExistingPart> = Vec::new();
        for number in 1..=MOST_PARTS as usize {
            let Ok(Some(content)) = read_existing_output(&self.build_part_path(number)) else { continue };
            let checksum = compute_part_checksum(&content);
            let recorded_checksum = manifest.and_then(|manifest| manifest.checksums.get(number - 1));
            // An interrupted run leaves new parts beside the old manifest.
            let is_current = self.parts.get(number - 1).is_some_and(|part| compute_part_checksum(part) == checksum);
            let is_edited = !is_current && recorded_checksum.is_some_and(|recorded| *recorded != checksum);
            let previous_number = existing_parts.last().map_or(0, |part| part.number);
            let is_spare = content.trim().is_empty() && number == previous_number + 1;
            if recorded_checksum.is_some() || is_current || is_spare || self.looks_like_part(&content, number) {
                existing_parts.push(ExistingPart { number, content, is_edited });
            }
        }
        existing_parts
    }

    fn looks_like_part(&self, content: &str, number: usize) -> bool {
        if self.source.matches_label(content, number) {
            return true;
        }
        // A text that fits in one part has no label.
        number == 1 && (self.source.resembles_parts(&[content]) || self.find_printed_numbers().contains(&1))
    }

    fn verify_replaceable(&self, existing_parts: &[ExistingPart], manifest: Option<&Manifest>) -> Result<()> {
        for (number, path) in (1..).zip(self.files()) {
            let is_part = existing_parts.iter().any(|part| part.number == number);
            ensure!(
                is_part || read_existing_output(&path)?.is_none(),
                "{} is not a part that `fit` wrote, and would be replaced. Move it, or choose another --out.",
                path.display()
            );
        }
        let contents: Vec<&str> = existing_parts.iter().map(|part| part.content.as_str()).collect();
        if contents.iter().all(|content| content.trim().is_empty()) {
            return Ok(());
        }
        self.source.verify_parts(&contents, manifest, self.folder).map_err(|cause| {
            let directory = self.folder.display();
            anyhow!("{directory} has other parts named {}: {cause:#}. Choose another --out, or delete them.", self.name)
        })
    }

    fn build_part_path(&self, number: usize) -> PathBuf {
        self.folder.join(file_name(self.name, self.event, number))
    }

    fn build_manifest_path(&self) -> PathBuf {
        self.folder.join(build_manifest_name(self.name, self.event))
    }
}

fn write_file(path: &Path, content: &str) -> Result<()> {
    let written = WholeFile::default().write(path, |out| out.write_all(content.as_bytes()));
    written.with_context(|| path.display().to_string())
}
