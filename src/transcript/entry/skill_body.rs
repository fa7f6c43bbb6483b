//! The body of a skill or a command.

use crate::model::Text;
use crate::transcript::json::raw::{Field, Raw};
use crate::transcript::json::skim::borrowed;
use crate::transcript::key::Key;
use crate::transcript::record::Attachment;

/// The client writes a few other texts in the same form, so only the records before it tell whether it is one.
pub struct SkillBody {
    /// Where the record itself has it.
    pub name: Option<Text>,
    /// The call that it answers.
    pub call: Option<Key>,
    pub text: String,
}

borrowed! {
    InvokedSkill {
        "name" => name: Option<Raw<'a>>,
        "content" => content: Option<Raw<'a>>,
    }
}

impl SkillBody {
    /// Those that a compaction kept. `None` for a shape that is not known.
    pub fn kept_in(attachment: &Attachment) -> Option<Box<[Self]>> {
        let body = |skill: &InvokedSkill| {
            Some(Self { name: Some((*skill.name.text()?).into()), call: None, text: skill.content.text()?.into() })
        };
        attachment.skills?.items::<InvokedSkill>()?.iter().map(body).collect()
    }

    /// The skill's folder, which a command's body does not give.
    pub fn folder(&self) -> Option<&str> {
        self.text.strip_prefix("Base directory for this skill: ")?.lines().next()
    }
}
