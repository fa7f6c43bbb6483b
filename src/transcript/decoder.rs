//! Turns each line into an entry. It needs no line of another chunk, so chunks can be decoded side by side.

use super::chunk::{Chunk, Signs, usual_counts};
use super::detail::Detail;
use super::entry::attached::Attached;
use super::entry::cost_state::CostState;
use super::entry::hook::{HookRecord, TYPE_WITHOUT_TEXT};
use super::entry::listing::Listing;
use super::entry::piece::{self, Piece};
use super::entry::request::{RequestMessage, RequestRecord};
use super::entry::response::{LastUsage, Response};
use super::entry::skill_body::SkillBody;
use super::entry::system_prompt::{Head, SystemPrompt};
use super::entry::tool::{BesideResult, Call, ToolResult};
use super::entry::{Body, Entry, Origin, Preserved, document, user_text};
use super::faults::{Fault, MOST_FAULTS};
use super::interner::Interner;
use super::json::raw::{Field, Raw};
use super::json::skim::borrowed;
use super::key::{Key, key};
use super::lines::Line;
use super::parse::{is_known_type, parse_line};
use super::record::{Attachment, Message, Record};
use crate::client::release::Release;
use crate::model::ProblemKind;
use crate::text::time::{self, Time};
use crate::text::tokens::Estimate;
use crate::text::words::shortened;
use foldhash::HashSet;
use std::sync::Arc;

/// Old releases give a subagent no id.
const UNNAMED_AGENT: &str = "sidechain";

borrowed! {
    CompactionFields {
        "preservedSegment" => preserved_segment: Option<Box<CompactionFields<'a>>>,
        "preservedMessages" => preserved_messages: Option<Box<CompactionFields<'a>>>,
        "headUuid" => head_uuid: Option<Raw<'a>>,
        "tailUuid" => tail_uuid: Option<Raw<'a>>,
        "uuids" => uuids: Option<Raw<'a>>,
        "compactedToolIds" => compacted_tool_ids: Option<Raw<'a>>,
    }

    Replacement {
        "toolUseId" => tool_use_id: Option<Raw<'a>>,
        "replacement" => replacement: Option<Raw<'a>>,
    }
}

fn key_of(field: Option<Raw>) -> Option<Key> {
    Some(key(&field.text()?))
}

pub struct Decoder {
    detail: Detail,
    chunk: Chunk,
    names: Interner,
    last_usage: LastUsage,
    /// The last record's origin, and the JSON that it was made of.
    origin: (Arc<Origin>, [Option<String>; 5]),
    unknown_types: HashSet<String>,
}

impl Decoder {
    /// `bytes` is the chunk's length.
    pub fn new(detail: Detail, bytes: u64) -> Self {
        let (entries, calls) = usual_counts(bytes);
        let mut chunk = Chunk::default();
        chunk.entries.reserve(entries);
        chunk.calls.reserve(calls);
        Self {
            detail,
            chunk,
            names: Interner::default(),
            last_usage: LastUsage::default(),
            origin: Default::default(),
            unknown_types: HashSet::default(),
        }
    }

    pub fn line(&mut self, line: Line) {
        self.chunk.lines += 1;
        if let Some(fault) = parse_line(line, &mut |record| self.record(record)) {
            self.fault(fault);
        }
    }

    pub fn finish(self) -> Chunk {
        self.chunk
    }

    fn fault(&mut self, fault: Fault) {
        self.chunk.faults.push(self.chunk.lines, fault);
    }

    fn record(&mut self, record: &Record) {
        let kind = record.r#type.string();
        if !is_known_type(&kind)
            && self.unknown_types.len() < MOST_FAULTS
            && self.unknown_types.insert(kind.to_string())
        {
            let name = shortened(&kind, 40);
            self.fault((ProblemKind::UnknownRecord, format!("records of type `{name}` are passed over")));
        }
        let time = record.timestamp.text().and_then(|text| time::parse(&text));
        self.chunk.signs = self.chunk.signs.followed_by(Signs {
            opened: time,
            names_a_parent: record.forked_from.is_some()
                || record.request_session_id.is_some_and(|first| Some(first) != record.session_id),
            has_session_id: record.session_id.is_some(),
            has_stream_session_id: record.stream_session_id.is_some(),
        });
        let body = self.body(&kind, record).unwrap_or_else(|fault| {
            self.fault(fault);
            Body::Opaque
        });
        if record.uuid.is_none() && matches!(body, Body::Quiet | Body::Opaque) {
            return;
        }
        let (line, origin) = (self.chunk.lines, self.origin(record));
        let (uuid, parent, is_rendered) = (key_of(record.uuid), key_of(record.parent_uuid), record.rendered.is_some());
        let pieces = self.pieces(record, &body, origin.release).into();
        self.chunk.entries.push(Entry {
            line,
            uuid,
            parent,
            time,
            origin,
            is_rendered,
            is_message: record.message.is_some(),
            body,
            pieces,
        });
        self.mirror(record, time);
    }

    fn pieces(&mut self, record: &Record, body: &Body, release: Option<Release>) -> Vec<Piece> {
        let may_be_no_delivery = match body {
            Body::Results(results) => record.message.as_ref().is_some_and(|it| it.blocks().len() > results.len()),
            Body::Opaque | Body::Prompt(_) | Body::Command(_) | Body::Reminder(_) => true,
            Body::InvokedSkill(_) | Body::Attached(_) => true,
            _ => false,
        };
        match (&record.message, &record.attachment) {
            _ if self.detail == Detail::Losses || !may_be_no_delivery => Vec::new(),
            (Some(message), _) if record.r#type.string() == "user" => {
                piece::of_message(record, message, &mut self.names)
            }
            (_, Some(fields)) => {
                piece::of_attachment(fields, record.rendered, release >= Some(Release::RECORDS_PROMPT), &mut self.names)
            }
            _ => Vec::new(),
        }
    }

    fn mirror(&mut self, record: &Record, outer_time: Option<Time>) -> Option<()> {
        let progress = record.data.as_ref()?;
        let mirror = progress.message.as_ref()?;
        let beside = BesideResult { own_result: mirror.tool_use_result, ..BesideResult::default() };
        let body = self.message(&mirror.r#type.string(), mirror.message.as_ref()?, None, beside);
        let body = body.map_err(|fault| self.fault(fault)).ok()?;
        let agent = self.names.of(progress.agent_id).or_else(|| Some(self.names.share(UNNAMED_AGENT)));
        let origin = Arc::new(Origin { agent, is_mirror: true, ..(*self.origin.0).clone() });
        let time = mirror.timestamp.text().and_then(|text| time::parse(&text)).or(outer_time);
        let (line, uuid) = (self.chunk.lines, key_of(mirror.uuid));
        self.chunk.entries.push(Entry {
            line,
            uuid,
            parent: None,
            time,
            origin,
            is_rendered: false,
            is_message: true,
            body,
            pieces: Box::default(),
        });
        Some(())
    }

    fn origin(&mut self, record: &Record) -> Arc<Origin> {
        let fields = [record.session_id, record.agent_id, record.cwd, record.version, record.is_sidechain];
        let spans = fields.map(|field| field.map(|raw| raw.0));
        if self.origin.1.each_ref().map(Option::as_deref) != spans {
            let unnamed = record.is_sidechain.is_true().then(|| self.names.share(UNNAMED_AGENT));
            let origin = Origin {
                session: self.names.of(record.session_id),
                agent: self.names.of(record.agent_id).or(unnamed),
                cwd: self.names.of(record.cwd),
                release: record.version.text().and_then(|version| Release::parse(&version)),
                is_mirror: false,
            };
            self.origin = (Arc::new(origin), spans.map(|span| span.map(str::to_owned)));
        }
        self.origin.0.clone()
    }

    fn body(&mut self, kind: &str, record: &Record) -> Result<Body, Fault> {
        let keys = |ids: Option<Raw>| ids.texts().unwrap_or_default().iter().map(|id| key(id)).collect::<Vec<_>>();
        let fields = |metadata| Option::and_then(metadata, Raw::parse::<CompactionFields>).unwrap_or_default();
        Ok(match (kind, &record.message, &record.attachment) {
            ("user", Some(message), _) if message.blocks().iter().all(|block| block.tool_use_id.is_none()) => {
                user_text::read(record, message, &mut self.names)
            }
            ("user" | "assistant", Some(message), _) => {
                let Record { tool_use_result: own_result, mcp_meta, permission_decision, .. } = *record;
                self.message(kind, message, Some(record), BesideResult { own_result, mcp_meta, permission_decision })?
            }
            ("api-request" | "api-request-blob" | "api-request-shape", ..) => self.of_request(kind, record)?,
            ("cost-state", ..) if self.detail > Detail::Losses => {
                CostState::read(record).map_or(Body::Quiet, |state| Body::CostState(Box::new(state)))
            }
            ("attachment", _, Some(attachment)) => self.attachment(attachment, record)?,
            ("user" | "assistant" | "attachment", ..) => Body::Opaque,
            ("system", ..) => match record.subtype.string().as_ref() {
                "compact_boundary" => {
                    let CompactionFields { preserved_segment: segment, preserved_messages: messages, .. } =
                        fields(record.compact_metadata);
                    Body::Compaction(Box::new(Preserved {
                        listed: keys(messages.and_then(|messages| messages.uuids)),
                        head_and_tail: segment
                            .and_then(|segment| key_of(segment.head_uuid).zip(key_of(segment.tail_uuid))),
                    }))
                }
                "microcompact_boundary" => {
                    Body::Cleared(keys(fields(record.microcompact_metadata).compacted_tool_ids).into())
                }
                "local_command" => Body::Opaque,
                "informational" => HookRecord::from_notice(&record.content.string(), &mut self.names)
                    .map_or(Body::Quiet, |hook| Body::Hook(Box::new(hook))),
                _ => Body::Quiet,
            },
            ("content-replacement", ..) => {
                let replacements = record.replacements.and_then(Raw::items::<Replacement>).unwrap_or_default();
                let pair =
                    |item: &Replacement| Some((key_of(item.tool_use_id)?, item.replacement.text()?.into_owned()));
                Body::Replaced(replacements.iter().filter_map(pair).collect())
            }
            _ => Body::Quiet,
        })
    }

    fn message(
        &mut self,
        kind: &str,
        message: &Message,
        record: Option<&Record>,
        beside: BesideResult,
    ) -> Result<Body, Fault> {
        let blocks = message.blocks();
        if kind == "assistant" {
            return Ok(self.response(message, record).map_or(Body::Opaque, Body::Response));
        }
        if let [block] = blocks
            && let Some(hook) = HookRecord::from_refusal(block, &mut self.names)
        {
            return Ok(Body::Hook(Box::new(hook)));
        }
        let has_one_result = blocks.iter().filter(|block| block.tool_use_id.is_some()).count() == 1;
        let beside = if has_one_result { beside } else { BesideResult::default() };
        let mut results = Vec::new();
        for (place, block) in (0..).zip(blocks) {
            if let Some(result) = ToolResult::read(block, place, beside, &self.chunk.calls, self.detail) {
                results.reserve_exact(blocks.len() - results.len());
                results.push(result?);
            }
        }
        if results.len() < blocks.len() {
            results.iter_mut().for_each(|result| result.is_only_text = false);
        }
        Ok(if results.is_empty() { Body::Opaque } else { Body::Results(results.into()) })
    }

    fn response(&mut self, message: &Message, record: Option<&Record>) -> Option<Response> {
        let (response, fault) = Response::read(message, record, self.detail, &mut self.last_usage, &mut self.names)?;
        fault.into_iter().for_each(|fault| self.fault(fault));
        let Chunk { entries, calls, .. } = &mut self.chunk;
        calls.extend(message.blocks().iter().filter_map(|block| Call::read(block, entries.len(), &mut self.names)));
        if let Some(Entry { body: Body::Response(last), .. }) = entries.last_mut()
            && last.message.is_some_and(|message| response.message == Some(message))
            && response.is_as_far_as(last)
        {
            self.last_usage.outdone = last.billing.take();
        }
        Some(response)
    }

    fn attachment(&mut self, attachment: &Attachment, record: &Record) -> Result<Body, Fault> {
        let (kind, rendered) = (attachment.r#type.string(), record.rendered);
        let body = match kind.as_ref() {
            "skill_listing" => Listing::read(attachment).map(|listing| Body::Skills(Box::new(listing))),
            "instructions" | "nested_memory" | "mcp_instructions_delta" => {
                document::read(attachment).map(Body::Documents)
            }
            "read_truncation_notice" => key_of(attachment.tool_use_id).map(Body::PartialRead),
            "total_tokens_reminder" => Some(Body::Reminder(Estimate::of(&attachment.text.string()))),
            "invoked_skills" => SkillBody::kept_in(attachment).map(Body::KeptSkills),
            "prompt_snapshot" | "deferred_tools_record" => {
                // A request's own record is the better witness, where the release writes one.
                let has_shapes = Release::parse(&record.version.string()) >= Some(Release::RECORDS_REQUESTS);
                let is_needed = self.detail > Detail::Losses && !has_shapes;
                let head = is_needed.then(|| Head::in_snapshot(attachment, &mut self.names)).flatten();
                Some(Body::SystemPrompt(Box::new(SystemPrompt { head, ..SystemPrompt::in_attachment(attachment) })))
            }
            TYPE_WITHOUT_TEXT => Some(Body::Opaque),
            _ if kind.starts_with("hook_") || kind.contains("_hook") => {
                HookRecord::read(&kind, attachment, rendered, &mut self.names).map(|hook| Body::Hook(Box::new(hook)))
            }
            _ => Some(self.attached(&kind, attachment, rendered)),
        };
        let name = || shortened(&kind, 40);
        body.ok_or_else(|| {
            (ProblemKind::UnknownShape, format!("a `{}` attachment in a shape that is not known", name()))
        })
    }

    fn attached(&mut self, kind: &str, attachment: &Attachment, rendered: Option<Raw>) -> Body {
        let queued = attachment.prompt.text();
        if let Some(hook) = queued.as_ref().and_then(|message| HookRecord::from_message(message, &mut self.names)) {
            return Body::Hook(Box::new(hook));
        }
        // A queued prompt is the user's, who may paste anything.
        let with_a_marker = || Attached::with_a_marker(kind, rendered.filter(|_| queued.is_none())?);
        Attached::read(kind, attachment)
            .or_else(with_a_marker)
            .map_or(Body::Opaque, |text| Body::Attached(Box::new(text)))
    }

    fn of_request(&mut self, kind: &str, record: &Record) -> Result<Body, Fault> {
        let body = match kind {
            "api-request" => RequestRecord::read(record).map(|request| Body::Request(Box::new(request))),
            "api-request-blob" => RequestMessage::read(record).map(|message| Body::RequestMessage(Box::new(message))),
            _ => record.shape.and_then(SystemPrompt::in_shape).map(|prompt| {
                let head = (self.detail > Detail::Losses).then(|| Head::in_shape(record, &mut self.names)).flatten();
                Body::SystemPrompt(Box::new(SystemPrompt { head, ..prompt }))
            }),
        };
        body.ok_or_else(|| (ProblemKind::UnknownShape, format!("an `{kind}` record in a shape that is not known")))
    }
}
