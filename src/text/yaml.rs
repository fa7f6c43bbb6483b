//! YAML as JSON's values. It is read from events and not as a tree, which keeps aliases from multiplying.

use serde_json::{Map, Value};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

const MOST_LEVELS: usize = 32;

/// The first document, with null for each alias. `None` if it is not valid.
pub fn parse(yaml: &str) -> Option<Value> {
    let mut parser = Parser::new_from_str(yaml);
    // What each open list or mapping holds so far. A mapping's keys and values take turns.
    let mut open: Vec<Vec<Value>> = vec![Vec::new()];
    loop {
        let value = match parser.next_token().ok()?.0 {
            Event::StreamEnd => return Some(open.pop()?.into_iter().next().unwrap_or_default()),
            Event::MappingStart(..) | Event::SequenceStart(..) if open.len() > MOST_LEVELS => return None,
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::SequenceEnd => Value::Array(open.pop()?),
            Event::MappingEnd => Value::Object(mapping(&open.pop()?)),
            Event::Scalar(text, TScalarStyle::Plain, ..) => serde_json::from_str(&text).unwrap_or(Value::String(text)),
            Event::Scalar(text, ..) => Value::String(text),
            Event::Alias(_) => Value::Null,
            _ => continue,
        };
        open.last_mut()?.push(value);
    }
}

/// Of two equal keys, the later counts.
fn mapping(items: &[Value]) -> Map<String, Value> {
    items.chunks_exact(2).filter_map(|pair| Some((pair[0].as_str()?.to_owned(), pair[1].clone()))).collect()
}
