//! `shortfall completions` and `shortfall man`.

use super::output::print_raw;
use super::verdict::Verdict;
use crate::system::ownership::{compute_checksum, read_existing_output};
use crate::system::whole_file::WholeFile;
use anyhow::{Context, Result, ensure};
use clap::Command;
use std::fs;
use std::path::{Path, PathBuf};

/// Opens the last line of a written man page, a roff comment with the checksum of the other lines.
const CHECKSUM_COMMENT: &str = ".\\\" shortfall checksum ";

/// Print the completions for a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shortfall completions bash > ~/.local/share/bash-completion/completions/shortfall
  shortfall completions fish > ~/.config/fish/completions/shortfall.fish")]
pub struct CompletionsArgs {
    /// The shell
    shell: clap_complete::Shell,
}

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shortfall man | man -l -
  shortfall man --out ~/.local/share/man/man1")]
pub struct ManArgs {
    /// Write it to this folder instead, with a page for each command
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn completions(args: CompletionsArgs, mut cli: Command) -> Result<Verdict> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli, "shortfall", &mut script);
    print_raw(&String::from_utf8(script)?).map(|()| Verdict::Passed)
}

pub fn man(args: ManArgs, cli: Command) -> Result<Verdict> {
    if let Some(output_directory) = args.out {
        write_man_pages(cli, &output_directory)?;
    } else {
        print_raw(&render_man_page(&cli)?)?;
    }
    Ok(Verdict::Passed)
}

fn render_man_page(command: &Command) -> Result<String> {
    let mut page = Vec::new();
    clap_mangen::Man::new(command.clone()).render(&mut page)?;
    Ok(String::from_utf8(page)?)
}

/// Writes nothing if a page's name is taken by a file that this program did not write.
fn write_man_pages(cli: Command, output_directory: &Path) -> Result<()> {
    let mut cli = cli.disable_help_subcommand(true);
    cli.build();
    let mut pages = Vec::new();
    for command in cli.get_subcommands().filter(|command| !command.is_hide_set()).chain([&cli]) {
        let title = command.get_display_name().unwrap_or(command.get_name());
        let path = output_directory.join(format!("{title}.1"));
        ensure!(
            read_existing_output(&path)?.is_none_or(|existing| is_generated_man_page(&existing, title)),
            "{} is not a man page as shortfall wrote it, and would be replaced. Move it, or choose another --out.",
            path.display()
        );
        pages.push((path, render_man_page(command)?));
    }
    fs::create_dir_all(output_directory).with_context(|| output_directory.display().to_string())?;
    for (path, page) in pages {
        let checksum = compute_checksum(&page);
        let written = WholeFile::default().write(&path, |out| writeln!(out, "{page}{CHECKSUM_COMMENT}{checksum}"));
        written.with_context(|| path.display().to_string())?;
    }
    Ok(())
}

fn is_generated_man_page(content: &str, title: &str) -> bool {
    match content.rsplit_once(CHECKSUM_COMMENT) {
        Some((page, checksum)) => checksum.trim_end() == compute_checksum(page),
        // Earlier releases wrote no checksum, so the generator's header is the evidence.
        None => content.starts_with(&format!(".ie \\n(.g .ds Aq \\(aq\n.el .ds Aq '\n.TH {title} 1 ")),
    }
}
