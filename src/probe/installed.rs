//! Finding the client, and starting it with nothing of the user's environment.

use crate::system::files::open_regular;
use crate::system::process;
use anyhow::{Context, Result, ensure};
use std::env;
use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

pub const HOW_TO_POINT: &str = "name Claude Code's program, or its cli.js, with `--client PATH`";
const SUFFIXES: &[&str] = if cfg!(windows) { &[".exe", ".cmd", ".bat"] } else { &[""] };
/// Without these, no program starts on Windows, and the client finds no shell.
const SYSTEM_VARIABLES: &[&str] =
    if cfg!(windows) { &["SystemRoot", "ComSpec", "PATHEXT", "CLAUDE_CODE_GIT_BASH_PATH"] } else { &[] };
const SYSTEM_FOLDERS: &[&str] = if cfg!(windows) { &[] } else { &["/usr/bin", "/bin"] };

pub struct Client {
    pub path: PathBuf,
    /// For a JavaScript file.
    interpreter: Option<PathBuf>,
    search_path: OsString,
}

impl Client {
    /// The file or the command that was named, or else `claude` on `PATH`.
    pub fn find(named: Option<&Path>, time_limit: Duration) -> Result<Self> {
        let path = match named {
            None => on_path("claude").with_context(|| format!("no `claude` on PATH; {HOW_TO_POINT}"))?,
            Some(path) if path.is_file() => std::path::absolute(path)?,
            Some(path) => (path.components().count() == 1)
                .then(|| on_path(path))
                .flatten()
                .with_context(|| format!("{} is not a file; {HOW_TO_POINT}", path.display()))?,
        };
        let mut head = [0; 2];
        let is_script = open_regular(&path).and_then(|mut file| file.read_exact(&mut head)).is_ok() && head == *b"#!";
        let has_extension = |wanted: &[&str]| path.extension().is_some_and(|it| wanted.iter().any(|one| it == *one));
        let is_javascript = has_extension(&["js", "cjs", "mjs"]);
        let node = (is_javascript || is_script || has_extension(&["cmd"])).then(|| real_node(time_limit)).flatten();
        ensure!(!is_javascript || node.is_some(), "{} needs `node`, which is not on PATH", path.display());
        let programs = node.iter().cloned().chain(["bash", "cat", "git"].into_iter().filter_map(on_path));
        let folders = programs.filter_map(|program| program.parent().map(Path::to_owned));
        let search_path = env::join_paths(folders.chain(SYSTEM_FOLDERS.iter().map(PathBuf::from)))?;
        Ok(Self { path, interpreter: node.filter(|_| is_javascript), search_path })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(self.interpreter.as_ref().unwrap_or(&self.path));
        command.args(self.interpreter.as_ref().map(|_| &self.path));
        command.env_clear().env("PATH", &self.search_path).env("LANG", "C.UTF-8");
        command.envs(SYSTEM_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command.envs(on_path("bash").filter(|_| cfg!(unix)).map(|bash| ("SHELL", bash)));
        command
    }
}

/// A version manager's `node` is a shim that does not work in an empty environment.
fn real_node(time_limit: Duration) -> Option<PathBuf> {
    let shim = on_path("node")?;
    let mut command = Command::new(&shim);
    command.args(["-p", "process.execPath"]);
    let printed = process::run(command, b"", time_limit).ok().and_then(|ran| String::from_utf8(ran.stdout).ok());
    Some(printed.map(|path| PathBuf::from(path.trim())).filter(|path| path.is_file()).unwrap_or(shim))
}

fn on_path(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    let candidates = |folder: PathBuf| {
        let stem = folder.join(name.as_ref()).into_os_string();
        SUFFIXES.iter().map(move |suffix| PathBuf::from(OsString::from_iter([stem.as_os_str(), suffix.as_ref()])))
    };
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders).filter(|folder| folder.is_absolute()).flat_map(candidates).find(|path| path.is_file())
}
