//! The central row.

use super::column::{Cell, Type, Value, table};
use super::kinds::{Attribution, Recovered, SkillOwner, Source, TokenBasis};
use super::own_commands::is_fit_command;
use super::shared_text::{Text, TextPool};
use crate::client::plugins::{PluginPath, ROOT_VARIABLE};
use crate::client::shipped_parts::number_in;
use crate::client::verdict::{Cause, Channel, Flaw, Outcome};
use crate::text::time::Time;
use crate::text::words::shortened;
use std::fmt;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A delivery's identity: the same in every copy of its record, on every run and machine.
/// It displays as 16 hexadecimal digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DeliveryId(u64);

impl DeliveryId {
    /// Exports store these, so the recipe must never change.
    pub(crate) fn new(record: u64, part: &str, index: u64) -> Self {
        Self(xxh3_64_with_seed(&index.to_le_bytes(), xxh3_64_with_seed(part.as_bytes(), record)))
    }
}

impl Cell for DeliveryId {
    const TYPE: Type = Type::Text;

    fn to_value(&self) -> Value<'_> {
        Value::Text(self.to_string().into())
    }

    fn from_value(value: &Value, _: &mut TextPool) -> Option<Self> {
        u64::from_str_radix(&value.to_text(), 16).ok().map(Self)
    }
}

impl fmt::Display for DeliveryId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

impl serde::Serialize for DeliveryId {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

table! {
    /// A text sent toward the model, what arrived of it, and the evidence. Sizes are UTF-16 units.
    Delivery in "deliveries" {
        /// From the record's `uuid` and the text's place in it
        delivery_id: DeliveryId,
        /// The session that first got it
        session_id: Text,
        /// The subagent, if one got it
        agent_id: Option<Text>,
        /// The session's first working directory
        project: Option<Text>,
        /// What summaries group by: the project, a worktree's repository, or the user's alias
        repository: Option<Text>,
        /// UTC. The session's start where a saved file is the only evidence
        time: Option<Time>,
        /// What kind of text it is, such as `hook`, `tool`, `skill` or `memory`
        source: Source,
        /// The hook's command, masked (in an export, its program and a hash); or the tool, skill, file or server
        name: Option<Text>,
        /// How `name` is known: `recorded`, `inferred_from_settings` or `inferred_from_text`
        attribution: Option<Attribution>,
        /// A short name that holds across projects and spellings, or the user's alias
        label: Text,
        /// Of a hook's emitted text, to tell its versions apart
        text_hash: Option<Text>,
        /// The hook's event, such as `SessionStart`
        event: Option<Text>,
        /// `stdout`, `additional_context`, `system_message`, `stderr`, `initial_message`, `tool_output`, or `rescue` for a part of a previewed text
        channel: Option<Channel>,
        /// For a hook: it ran in the background, where there is no cap
        is_async: Option<bool>,
        /// For a skill: `user` if its file is the user's or the project's, or `plugin`
        skill_owner: Option<SkillOwner>,
        /// `whole`, `preview`, `cut`, `nothing` or `unknown`
        outcome: Outcome,
        /// Why it was not whole
        cause: Option<Cause>,
        /// It was meant for the model, did not arrive whole, and was not rescued
        is_loss: bool,
        /// The text's size, without JSON wrapping or trimmed space
        emitted_units: Option<u64>,
        /// The same in UTF-8 bytes
        emitted_bytes: Option<u64>,
        /// The rounded size that the client's notice gives: bytes for a shell, else units
        stated_size: Option<u64>,
        /// How much of the text arrived
        kept_units: Option<u64>,
        /// What stood in its place: the text, or the whole notice
        received_units: Option<u64>,
        /// How many lines did not arrive whole
        lost_lines: Option<u64>,
        /// The number of the first of them, from 1
        first_lost_line: Option<u64>,
        /// For a saved text, how much of the rest came later, by a rescue or a read of that file or a hook's source: `none`, `part` or `whole`
        recovered: Option<Recovered>,
        /// The size of the tool results that read the saved file, and of the parts that rescued it
        read_back_units: Option<u64>,
        /// For such a tool result or part, the delivery whose text it brought
        reads_back: Option<DeliveryId>,
        /// How many logged API responses had it in their input, in forks too
        requests: u64,
        /// How many of those were to a model without a price
        unpriced_requests: u64,
        /// When the last of those requests was answered
        last_request_time: Option<Time>,
        /// The tokens of the whole text; null if the model's vocabulary is unknown
        emitted_tokens: Option<u64>,
        /// The tokens of what stood in its place
        received_tokens: Option<u64>,
        /// `measured` or `estimated`. The emitted tokens of a text that was not whole are always estimated
        token_basis: Option<TokenBasis>,
        /// What the priced requests paid to carry it, at list prices
        cost_usd: Option<f64>,
        /// The saved file: where it is now, or else where the client said it was
        saved_path: Option<Text>,
        /// The transcript, or the saved file where that is the only evidence
        file: Text,
        /// The line in that transcript, from 1
        line: Option<u64>,
        /// The plugin that it is from, without its marketplace; null if none or unknown
        plugin: Option<Text>,
        /// That plugin's version; null if it was updated since
        plugin_version: Option<Text>,
        /// That plugin's marketplace, which is at times all that is known
        marketplace: Option<Text>,
        /// The real path of a hook's script, or of a skill's file
        path: Option<Text>,
        /// The file that declares the hook today
        declared_in: Option<Text>,
        /// The command behind a `statusMessage` that stands in `name`, in the same form
        command: Option<Text>,
        /// Why the client refused a reply or could not start a hook (in an export, only the field or the program)
        reason: Option<Text>,
        /// What is wrong with a hook's text though it was sent, such as `sent_twice`
        flaw: Option<Flaw>,
        /// The client's record of the next request holds it; null without such a record
        in_request: Option<bool>,
        /// How much of the text past its preview `rescue` brought; null if it took no part
        rescued_units: Option<u64>,
        /// True if a plugin's JavaScript module sent it, whose event is then the `name`; else null
        is_mod: Option<bool>,
    }
    unlisted {
        /// Orders the texts of one record.
        place: u32,
        /// The first words that were lost. Exports hold no such text.
        lost_excerpt: Option<Text>,
        /// The stray line, the ignored key or the error that a hook printed, or an unexplained marker. Nor this.
        quote: Option<Text>,
        /// No request follows it in its own transcript. A fork may yet have carried it.
        awaits_request: bool,
        /// It was read from an export of an older format, whose verdicts knew fewer kinds of cut.
        is_from_older_export: bool,
        /// In a scan that only adds up, how many more texts like it this row's tokens and cost are for.
        others_in_sum: u32,
    }
}

/// What tells one hook from another in a summary.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HookId {
    pub label: Text,
    pub event: Option<Text>,
    pub plugin: Option<Text>,
    pub marketplace: Option<Text>,
}

impl Delivery {
    pub(crate) fn hook_id(&self) -> HookId {
        let (label, event) = (self.label.clone(), self.event.clone());
        HookId { label, event, plugin: self.plugin.clone(), marketplace: self.marketplace.clone() }
    }

    /// As in `the SessionStart hook digest of the plugin notes`.
    pub(crate) fn hook_in_words(&self) -> String {
        let hook = self.event.as_ref().map_or_else(|| "hook".to_owned(), |event| format!("{event} hook"));
        let plugin = self.plugin.as_ref().map(|plugin| format!(" of the plugin {}", shortened(plugin, 60)));
        match &*self.label {
            "" => format!("this {hook}"),
            label => format!("the {hook} {}{}", shortened(label, 60), plugin.unwrap_or_default()),
        }
    }

    /// The emitted size, or the notice's rounded figure where the text itself is gone.
    pub(crate) fn size(&self) -> Option<u64> {
        self.emitted_units.or(self.stated_size)
    }

    /// How much did not arrive; 0 where that is not known.
    pub(crate) fn lost_units(&self) -> u64 {
        self.size().zip(self.arrived_units()).filter(|_| self.is_loss).map_or(0, |(size, got)| size.saturating_sub(got))
    }

    /// How much of the text came in its place, or by a rescue.
    pub(crate) fn arrived_units(&self) -> Option<u64> {
        Some(self.kept_units? + self.rescued_units.unwrap_or(0))
    }

    pub(crate) fn is_inferred(&self) -> bool {
        self.attribution.is_some_and(|attribution| attribution != Attribution::Recorded)
    }

    /// It is known to have been meant for the model.
    pub(crate) fn is_whole_or_lost(&self) -> bool {
        self.is_loss || self.has_all_arrived()
    }

    /// At once, or by a rescue.
    pub(crate) fn has_all_arrived(&self) -> bool {
        self.outcome == Outcome::Whole || self.is_rescued()
    }

    /// It is a preview, and `rescue` sent all the rest.
    pub(crate) fn is_rescued(&self) -> bool {
        self.outcome == Outcome::Preview && self.rescued_units.is_some() && !self.is_loss
    }

    /// A preview arrived, or what a cut left.
    pub(crate) fn arrived_in_part(&self) -> bool {
        matches!(self.outcome, Outcome::Preview | Outcome::Cut)
    }

    /// It is a plugin's, be the plugin's name known or not.
    pub(crate) fn is_from_a_plugin(&self) -> bool {
        let command = self.command.as_ref().or(self.name.as_ref()).filter(|_| self.source == Source::Hook);
        self.plugin.is_some()
            || self.marketplace.is_some()
            || self.is_mod == Some(true)
            || command.is_some_and(|it| it.contains(ROOT_VARIABLE))
    }

    /// It stands for a hook's run that broke off, so what the hook had to say is not known.
    pub(crate) fn is_without_text(&self) -> bool {
        self.source == Source::Hook && self.channel.is_none() && self.size().is_none()
    }

    /// Takes on what `other` knows of their sender, beyond its name.
    pub(crate) fn copy_origin(&mut self, other: &Self) {
        (self.plugin, self.plugin_version) = (other.plugin.clone(), other.plugin_version.clone());
        (self.marketplace, self.path) = (other.marketplace.clone(), other.path.clone());
        (self.declared_in, self.command) = (other.declared_in.clone(), other.command.clone());
    }

    /// Takes what a path in `text` tells of the plugin, unless more is known.
    pub(crate) fn name_plugin_by_path(&mut self, text: &str) {
        if let Some(path) = PluginPath::within(text).filter(|_| self.plugin.is_none()) {
            self.marketplace = Some(path.marketplace.into());
            (self.plugin, self.plugin_version) = (path.name.map(Text::from), path.version.map(Text::from));
        }
    }

    pub(crate) fn is_hook_preview(&self) -> bool {
        self.source == Source::Hook && self.outcome == Outcome::Preview
    }

    /// It is a hook's preview, and the client keeps the text that it stands for.
    pub(crate) fn can_be_rescued(&self) -> bool {
        self.is_hook_preview() && self.channel.is_some_and(Channel::is_saved_as_printed)
    }

    /// It is a part that `fit` made, printed by `fit` itself or from a file.
    pub(crate) fn is_fitted(&self) -> bool {
        let Some(command) = self.command.as_ref().or(self.name.as_ref()) else {
            // A text whose hook is not known is labelled with its first words, as in `[guide.md: part 1/3]`.
            return self.label.split(' ').next_back() == Some("part") || is_fit_command(&self.label);
        };
        is_fit_command(command) || number_in(command).is_some()
    }

    /// It is a part that `rescue` sent of another hook's text.
    pub(crate) fn is_rescue_part(&self) -> bool {
        self.channel == Some(Channel::Rescue)
    }

    /// It is what a hook printed itself.
    pub(crate) fn is_hook_output(&self) -> bool {
        self.source == Source::Hook && !self.is_rescue_part()
    }
}
