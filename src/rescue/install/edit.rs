//! Adds to a JSON text and takes from it, and leaves every other byte as it was.

use anyhow::{Context, Result, bail};
use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};
use std::ops::Range;

/// A valid JSON text. Places in it are JSON pointers, such as `/hooks/Stop/0`.
pub struct JsonText(pub String);

/// An object or an array.
struct Container {
    /// Between its brackets.
    inside: Range<usize>,
    /// Each with its key, if it has one.
    members: Vec<(String, Range<usize>)>,
}

impl JsonText {
    pub fn value(&self) -> Result<Value> {
        Ok(serde_json::from_str(&self.0)?)
    }

    /// Adds a last member in the text's own style: under `key` to an object, or without one to an array.
    pub fn append(&mut self, pointer: &str, key: Option<&str>, value: &Value) -> Result<()> {
        let (container, depth) = (self.container(pointer)?, pointer.matches('/').count());
        let key = key.map(|key| Value::from(key).to_string());
        let (before, member, after) = match self.indent()? {
            None => (String::new(), key.map(|key| key + ":").unwrap_or_default() + &value.to_string(), String::new()),
            Some(indent) => {
                let line_end = if self.0.contains("\r\n") { "\r\n" } else { "\n" };
                let new_line = |depth| format!("{line_end}{}", indent.repeat(depth));
                let lines = indented(value, &indent)?.replace('\n', &new_line(depth + 1));
                (new_line(depth + 1), key.map(|key| key + ": ").unwrap_or_default() + &lines, new_line(depth))
            }
        };
        match container.members.last() {
            Some((_, last)) => self.0.insert_str(last.end, &format!(",{before}{member}")),
            None => self.0.replace_range(container.inside, &format!("{before}{member}{after}")),
        }
        Ok(())
    }

    /// Undoes [`append`](Self::append), but for the white space of a container that was empty.
    pub fn remove(&mut self, pointer: &str) -> Result<()> {
        let (parent, name) = pointer.rsplit_once('/').context("the whole text cannot be removed")?;
        let Container { inside, members } = self.container(parent)?;
        let at = members.iter().rposition(|(own, _)| own == name).with_context(|| format!("{pointer} is missing"))?;
        let range = match (at.checked_sub(1), members.get(at + 1)) {
            (Some(previous), _) => members[previous].1.end..members[at].1.end,
            (None, Some((_, next))) => members[at].1.start..next.start,
            (None, None) => inside,
        };
        self.0.replace_range(range, "");
        Ok(())
    }

    /// What stands between a container's brackets.
    pub fn inside(&self, pointer: &str) -> Result<&str> {
        Ok(&self.0[self.container(pointer)?.inside])
    }

    pub fn set_inside(&mut self, pointer: &str, text: &str) -> Result<()> {
        self.0.replace_range(self.container(pointer)?.inside, text);
        Ok(())
    }

    /// One level of it. `None` for a text on one line.
    fn indent(&self) -> Result<Option<String>> {
        let root = self.container("")?;
        let Some((_, first)) = root.members.first() else { return Ok(Some("  ".to_owned())) };
        Ok(self.0[root.inside.start..first.start].rsplit_once('\n').map(|(_, indent)| indent.to_owned()))
    }

    fn container(&self, pointer: &str) -> Result<Container> {
        let parsed = parse_to_ast(&self.0, &CollectOptions::default(), &ParseOptions::default())?;
        let mut node = parsed.value.as_ref();
        for name in pointer.split('/').skip(1) {
            // Of two equal keys the client takes the last.
            node = node.and_then(|node| members(node).into_iter().rfind(|(own, ..)| own == name)).map(|found| found.2);
        }
        let Some(node @ (Node::Object(_) | Node::Array(_))) = node else { bail!("{pointer} is missing") };
        let members = members(node).into_iter().map(|(name, range, _)| (name, range)).collect();
        Ok(Container { inside: node.start() + 1..node.end() - 1, members })
    }
}

/// Each by its name in a pointer.
fn members<'n, 't>(node: &'n Node<'t>) -> Vec<(String, Range<usize>, &'n Node<'t>)> {
    match node {
        Node::Object(object) => {
            let all = object.properties.iter();
            all.map(|it| (pointer_name(it.name.as_str()), it.start()..it.end(), &it.value)).collect()
        }
        Node::Array(array) => {
            array.elements.iter().enumerate().map(|(at, it)| (at.to_string(), it.start()..it.end(), it)).collect()
        }
        _ => Vec::new(),
    }
}

pub fn pointer_name(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

fn indented(value: &Value, indent: &str) -> Result<String> {
    let mut bytes = Vec::new();
    value.serialize(&mut Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(indent.as_bytes())))?;
    Ok(String::from_utf8(bytes)?)
}
