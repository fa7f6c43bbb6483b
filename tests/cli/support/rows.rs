//! The tables of a scan, read from an export.

use super::Home;
use serde_json::Value;
use tempfile::TempDir;

pub struct Rows(TempDir);

impl Home {
    pub fn rows(&self) -> Rows {
        self.rows_with(&[])
    }

    /// `export` makes every row and `audit` only those that it needs, so each use also holds that shortcut to the whole.
    pub fn rows_with(&self, flags: &[&str]) -> Rows {
        let rows = self.exported(flags);
        let out = rows.0.path().to_str().unwrap();
        let expected = remove_free_text(self.json(&[&["audit"], flags].concat()));
        assert_eq!(remove_free_text(self.json(&["audit", "--root", out])), expected);
        rows
    }

    /// These columns of the hooks' deliveries as the terminal has them, so with the free text that an export lacks.
    pub fn query_hooks(&self, columns: &str) -> Value {
        pick(self.json(&["query", "select * from deliveries where source = 'hook'"]).as_array().unwrap(), columns)
    }

    pub fn exported(&self, flags: &[&str]) -> Rows {
        let folder = TempDir::new().unwrap();
        self.stdout(&[&["export", "--format", "jsonl", "--out", folder.path().to_str().unwrap()], flags].concat());
        Rows(folder)
    }
}

impl Rows {
    pub fn table(&self, name: &str) -> Vec<Value> {
        let text = std::fs::read_to_string(self.0.path().join(format!("{name}.jsonl"))).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn select(&self, table: &str, columns: &str) -> Value {
        pick(&self.table(table), columns)
    }

    /// The deliveries of one source.
    pub fn of(&self, source: &str, columns: &str) -> Value {
        pick(self.table("deliveries").iter().filter(|row| row["source"] == source), columns)
    }
}

/// The named columns of each row, as an array; a single column's values stand bare.
pub fn pick<'a>(rows: impl IntoIterator<Item = &'a Value>, columns: &str) -> Value {
    let cells = |row: &Value| {
        let cell = |column| row.get(column).unwrap_or_else(|| panic!("no {column} in {row}")).clone();
        if columns.contains(' ') { columns.split(' ').map(cell).collect() } else { cell(columns) }
    };
    rows.into_iter().map(cells).collect()
}

/// A command's JSON without the fields that an export reduces. Lists are sorted, since a label can decide their order.
pub fn remove_free_text(json: Value) -> Value {
    match json {
        Value::Array(items) => {
            let mut items: Vec<Value> = items.into_iter().map(remove_free_text).collect();
            items.sort_by_cached_key(Value::to_string);
            items.into()
        }
        Value::Object(mut fields) => {
            if fields.contains_key("event") || fields.contains_key("advice") {
                fields.retain(|key, _| !["name", "label", "command"].contains(&key.as_str()));
            }
            fields.retain(|key, _| !["reason", "explanation", "fix", "advice"].contains(&key.as_str()));
            fields.into_iter().map(|(key, value)| (key, remove_free_text(value))).collect()
        }
        other => other,
    }
}
