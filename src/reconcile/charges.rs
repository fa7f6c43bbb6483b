//! The transcripts' side: everything that `spend` adds up, as one list of charges.

use super::bill::WEB_SEARCH;
use super::usage::Usage;
use crate::client::folders::{PROJECTS, base_name, components, project_folder};
use crate::client::models::canonical;
use crate::model::{Request, SideCall, Tables, Text};
use crate::spend::prices::web_search_cost;
use crate::text::time::Time;
use foldhash::{HashMap, HashSet};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChargeKind {
    Response,
    Advisor,
    WebSearches,
    /// What the client's own total holds beyond the responses.
    SideCalls,
}

#[derive(Clone, Debug)]
pub struct Charge<'t> {
    pub kind: ChargeKind,
    pub session: &'t Text,
    /// The project's folder under `projects/`. A redacted export does not know it.
    pub folder: Option<Text>,
    pub time: Option<Time>,
    /// Its canonical name.
    pub model: Text,
    /// Only a response tells cached input from the rest.
    pub usage: Usage,
    /// `None` for a model without a price.
    pub usd: Option<f64>,
    /// The row of a response.
    pub request: Option<&'t Request>,
    /// How many forks hold a copy of it.
    pub copies: i64,
    /// Made by a subagent that has no transcript, and is known from its parent's `progress` records.
    pub is_from_progress: bool,
}

pub fn usd_of(charges: &[&Charge]) -> f64 {
    charges.iter().filter_map(|charge| charge.usd).sum()
}

pub fn usage_of(charges: &[&Charge]) -> Usage {
    charges.iter().map(|charge| charge.usage).sum()
}

/// In order of time. With `splits_requests`, a request's advisor and web searches are charges of their own.
pub fn charges(tables: &Tables, splits_requests: bool) -> Vec<Charge<'_>> {
    let mut names = HashMap::<Text, Text>::default();
    let mut name = |model: &Text| names.entry(model.clone()).or_insert_with(|| canonical(model).into()).clone();
    let folders: HashMap<&Text, Option<Text>> =
        tables.sessions.iter().map(|row| (&row.session_id, folder_of(&row.file))).collect();
    let folder = |session: &Text, project: &Option<Text>| match folders.get(session) {
        Some(folder) => folder.clone(),
        None => project.as_ref().map(|path| project_folder(path).into()),
    };
    let (with_transcripts, copies) = (agents_with_transcripts(tables), copies(&tables.requests));

    let mut all = Vec::new();
    for (row, copies) in tables.requests.iter().zip(copies) {
        let mut response = Charge {
            kind: ChargeKind::Response,
            session: &row.session_id,
            folder: folder(&row.session_id, &row.project),
            time: row.time,
            model: name(&row.model),
            usage: Usage {
                input: row.input_tokens as i64,
                cache_write: row.cache_creation_input_tokens as i64,
                cache_read: row.cache_read_input_tokens as i64,
                output: row.output_tokens as i64,
            },
            usd: row.cost_usd,
            request: Some(row),
            copies,
            is_from_progress: row.agent_id.as_ref().is_some_and(|agent| !with_transcripts.contains(&**agent)),
        };
        if splits_requests {
            if let Some(model) = &row.advisor_model {
                let usage = uncached(row.advisor_input_tokens, row.advisor_output_tokens);
                all.push(response.split_off(ChargeKind::Advisor, name(model), usage, row.advisor_cost_usd));
            }
            all.extend(response.split_off_searches(row.web_searches.unwrap_or(0)));
        }
        all.push(response);
    }
    let was_made = |row: &&SideCall| row.input_tokens + row.output_tokens + row.web_searches > 0;
    for row in tables.side_calls.iter().filter(was_made) {
        let mut calls = Charge {
            kind: ChargeKind::SideCalls,
            session: &row.session_id,
            folder: folder(&row.session_id, &row.project),
            time: row.time,
            model: name(&row.model),
            usage: uncached(row.input_tokens, row.output_tokens),
            usd: row.cost_usd,
            request: None,
            copies: 0,
            is_from_progress: false,
        };
        all.extend(calls.split_off_searches(if splits_requests { row.web_searches } else { 0 }));
        all.push(calls);
    }
    all.sort_by_key(|charge| charge.time);
    all
}

impl Charge<'_> {
    /// Takes a part out of this charge. Where the whole has no price, the part is in no total either.
    fn split_off(&mut self, kind: ChargeKind, model: Text, usage: Usage, usd: Option<f64>) -> Self {
        let usd = self.usd.and(usd);
        self.usd = self.usd.map(|whole| whole - usd.unwrap_or(0.0));
        Self { kind, model, usage, usd, request: None, ..self.clone() }
    }

    fn split_off_searches(&mut self, searches: u64) -> Option<Self> {
        let usd = Some(web_search_cost(searches));
        (searches > 0).then(|| self.split_off(ChargeKind::WebSearches, WEB_SEARCH.into(), Usage::default(), usd))
    }
}

fn uncached(input: u64, output: u64) -> Usage {
    Usage { input: input as i64, output: output as i64, ..Usage::default() }
}

/// The project's folder that holds a transcript.
pub fn folder_of(file: &str) -> Option<Text> {
    let parts: Vec<&str> = components(file).collect();
    let (_, folders) = parts.split_last()?;
    let under_projects = folders.windows(2).rev().find(|pair| pair[0] == PROJECTS).map(|pair| &pair[1]);
    under_projects.or(folders.last()).map(|folder| (*folder).into())
}

/// A transcript's name without its endings.
pub fn file_stem(file: &str) -> &str {
    base_name(file).split('.').next().unwrap_or_default()
}

/// An export does not list the files that were read, but its deliveries name theirs.
fn agents_with_transcripts(tables: &Tables) -> HashSet<&str> {
    let of_agents = tables.deliveries.iter().filter(|row| row.agent_id.is_some()).map(|row| &row.file);
    tables.read_files.iter().chain(of_agents).filter_map(|file| file_stem(file).strip_prefix("agent-")).collect()
}

/// For each request, the forks that go on from it or from a later one. `requests` are in order of time.
fn copies(requests: &[Request]) -> Vec<i64> {
    let places: HashMap<&Text, usize> = requests.iter().enumerate().map(|(at, row)| (&row.message_id, at)).collect();
    let mut copies = vec![0; requests.len()];
    for (at, row) in requests.iter().enumerate().rev() {
        if let Some(&before) = row.previous_message_id.as_ref().and_then(|id| places.get(id)) {
            copies[before] += copies[at] + i64::from(requests[before].session_id != row.session_id);
        }
    }
    copies
}
