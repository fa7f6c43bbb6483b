//! One copy of each short string that a transcript repeats.

use super::json::raw::{Field, Raw};
use crate::client::hook_output::HookOutput;
use crate::model::Text;
use foldhash::{HashMap, HashSet};

#[derive(Default)]
pub struct Interner {
    texts: HashSet<Text>,
    /// By the JSON that spells them, which saves decoding it again.
    spellings: HashMap<Box<str>, Option<Text>>,
    /// Short outputs of hooks that hold no text. Most of a transcript's hook records repeat a few.
    empty_outputs: HashSet<Box<str>>,
}

impl Interner {
    pub fn share(&mut self, text: &str) -> Text {
        self.texts.get(text).cloned().unwrap_or_else(|| {
            let shared = Text::from(text);
            self.texts.insert(shared.clone());
            shared
        })
    }

    pub fn of(&mut self, field: Option<Raw>) -> Option<Text> {
        let spelling = field?.0;
        self.spellings.get(spelling).cloned().unwrap_or_else(|| {
            let name = field.text().filter(|text| !text.is_empty()).map(|text| self.share(&text));
            self.spellings.insert(spelling.into(), name.clone());
            name
        })
    }

    pub fn hook_output(&mut self, stdout: Option<Raw>, event: &str) -> HookOutput {
        let Some(Raw(spelling)) = stdout.filter(|raw| !self.empty_outputs.contains(raw.0)) else {
            return HookOutput::default();
        };
        let output = HookOutput::parse(&stdout.string(), event);
        if spelling.len() < 200 && output == HookOutput::default() {
            self.empty_outputs.insert(spelling.into());
        }
        output
    }
}
