//! A scratch home, transcripts to put in it, and the program run against it.

mod rows;
mod transcript;

pub use rows::*;
pub use transcript::*;

use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// The folder under `projects/` of [`PROJECT`].
pub const FOLDER: &str = ".claude/projects/-home-dev-code-app";

pub fn in_repository(path: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path).to_str().unwrap().to_owned()
}

/// The program's home and working directory. It stands for `/home/dev` in the transcripts.
pub struct Home(TempDir);

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Home {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(transcript: &Transcript) -> Self {
        let home = Self::new();
        home.add(transcript);
        home
    }

    /// A copy of one of the homes in `tests/fixtures/client`.
    pub fn recorded(name: &str) -> Self {
        let (home, fixture) = (Self::new(), in_repository(&format!("tests/fixtures/client/{name}")));
        for file in
            walkdir::WalkDir::new(&fixture).into_iter().map(Result::unwrap).filter(|entry| entry.path().is_file())
        {
            home.write(file.path().strip_prefix(&fixture).unwrap().to_str().unwrap(), fs::read(file.path()).unwrap());
        }
        home
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        // With the platform's own separators, as the program prints them.
        self.0.path().join(relative).components().collect()
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Writes the transcript and its saved files, and returns the transcript's path.
    pub fn add(&self, transcript: &Transcript) -> PathBuf {
        for (relative, text) in &transcript.saved {
            self.write(relative, text);
        }
        self.write(&transcript.relative_path(), transcript.text())
    }

    pub fn command(&self, arguments: &[&str]) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_shortfall"));
        command.env_clear().env("HOME", self.0.path()).env("USERPROFILE", self.0.path()).env("TZ", "UTC");
        command.env("SHORTFALL_MANAGED_DIR", self.path("managed"));
        command.current_dir(self.0.path()).args(arguments).timeout(std::time::Duration::from_secs(300));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &[&str], stdin: &str) -> Ran {
        Ran::from(self.command(arguments).write_stdin(stdin))
    }

    /// The output of a run that must succeed.
    pub fn stdout(&self, arguments: &[&str]) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.code, 0, "{}", ran.stderr);
        ran.stdout
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.stdout(&[arguments, &["--format", "json"]].concat())).unwrap()
    }

    /// The message of a run that must end in an error.
    pub fn error(&self, arguments: &[&str]) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.code, 2, "{}{}", ran.stdout, ran.stderr);
        ran.stderr
    }
}

impl From<&mut assert_cmd::Command> for Ran {
    fn from(command: &mut assert_cmd::Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

/// Asserts that `text` holds `expected`, however its lines were wrapped.
#[track_caller]
pub fn assert_says(text: &str, expected: &str) {
    let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(squeezed(text).contains(&squeezed(expected)), "expected {expected:?} in:\n{text}");
}
