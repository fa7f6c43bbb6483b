//! What a page says, and that its figures are those of the other commands.

use super::*;
use serde_json::Value;

fn usage(read: u64, written: u64, output: u64) -> Value {
    json!({"input_tokens": 0, "cache_read_input_tokens": read, "cache_creation_input_tokens": written, "output_tokens": output})
}

/// 80,000 tokens are written for $0.50, with $0.10 of output. Two days later they are written again, with $0.20 of
/// output. Reading them would have cost $0.04.
fn a_long_break() -> Home {
    let (mut session, text) = (Transcript::new("s1"), json!({"type": "text", "text": "OK"}));
    session.prompt("Go").response(text.clone(), usage(0, 80_000, 4_000));
    Home::with(session.at("2026-10-03T12:00:00Z").response(text, usage(0, 80_000, 8_000)))
}

/// The cells of the first row that opens with `name`.
fn row(markdown: &str, name: &str) -> Vec<String> {
    let line = markdown.lines().find(|line| line.starts_with(&format!("| {name} |"))).expect(name);
    line.trim_matches('|').split('|').map(|cell| cell.trim().replace('\\', "")).collect()
}

fn number(cell: &str) -> f64 {
    cell.replace(['$', ','], "").parse().expect(cell)
}

fn storefront(flags: &[&str]) -> String {
    let files = report(&Home::new(), &[&["--root", &in_repository("sample-transcripts")], flags].concat());
    files.into_iter().find(|(name, _)| name.starts_with("storefront") && name.ends_with(".md")).unwrap().1
}

fn of_storefront(command: &[&str]) -> Value {
    let root = in_repository("sample-transcripts");
    Home::new().json(&[command, &["--root", &root, "--project", "storefront"]].concat())
}

#[test]
fn the_bill_its_days_and_a_rebuild_have_their_dollars() {
    let markdown = page(&report(&a_long_break(), &[]), ".md").replace('\\', "");
    assert_eq!(row(&markdown, "The bill")[1], "$1.30");
    assert_eq!(row(&markdown, "output")[2..], ["$0.30", "23%"]);
    let output = row(&markdown, "Day").iter().position(|name| name == "output").unwrap();
    for (day, expected) in [("2026-10-01", ["$0.10", "$0.60"]), ("2026-10-03", ["$0.20", "$0.70"])] {
        let cells = row(&markdown, day);
        assert_eq!([&cells[output], cells.last().unwrap()], expected);
    }
    assert_eq!(row(&markdown, "The cache had expired")[1..], ["$0.46", "1", "80,000"]);
    assert_says(&markdown, "- Saves $0.46: 1 request wrote the cache again after it had run out.");
}

#[test]
fn the_sections_come_in_the_order_of_a_readers_questions() {
    let markdown = storefront(&[]);
    let marks = ["got only a preview", "| The bill |", "| Change since", "## What to save", "## Where the money went"];
    let later = ["## The opening context", "## Cache rebuilds", "## Findings", "## Sessions\n"];
    let places: Vec<usize> = marks.iter().chain(&later).map(|mark| markdown.find(mark).expect(mark)).collect();
    assert!(places.is_sorted(), "{places:?}");
}

#[test]
fn a_projects_parts_are_those_of_spend_in_all_and_on_each_day() {
    let markdown = storefront(&[]);
    let assert_shown = |cell: &str, exact: &Value| {
        assert!((number(cell) - exact.as_f64().unwrap()).abs() <= 0.005, "{cell} for {exact}");
    };
    let name = |part: &Value| part["part"].as_str().unwrap().replace('_', " ");
    let spend = of_storefront(&["spend"]);
    assert_shown(&row(&markdown, "The bill")[1], &spend["billed"]["total_usd"]);
    for part in spend["parts"].as_array().unwrap() {
        assert_shown(&row(&markdown, &name(part))[2], &part["cost_usd"]);
    }
    let columns = row(&markdown, "Day");
    assert!(spend["by_day"].as_array().unwrap().len() > 2);
    for day in spend["by_day"].as_array().unwrap().iter().map(|day| day["name"].as_str().unwrap()) {
        let (cells, spend) = (row(&markdown, day), of_storefront(&["spend", "--since", day, "--until", day]));
        assert_shown(cells.last().unwrap(), &spend["billed"]["total_usd"]);
        for part in spend["parts"].as_array().unwrap() {
            if let Some(at) = columns.iter().position(|column| *column == name(part)) {
                assert_shown(&cells[at], &part["cost_usd"]);
            }
        }
    }
}

#[test]
fn the_opening_context_is_the_mean_of_what_context_shows() {
    let (markdown, spend) = (storefront(&[]), of_storefront(&["spend"]));
    let sessions = spend["by_session"].as_array().unwrap().iter().map(|session| session["name"].as_str().unwrap());
    let contexts: Vec<Value> = sessions.map(|session| of_storefront(&["context", session])).collect();
    for plugin in ["handbook", "design-kit"] {
        let items = contexts.iter().flat_map(|context| context["items"].as_array().unwrap());
        let tokens: f64 = items.filter(|it| it["plugin"] == plugin).map(|it| it["tokens"].as_f64().unwrap()).sum();
        let cells = row(&markdown, plugin);
        assert_eq!([number(&cells[1]), number(&cells[2])], [(tokens / 5.0).round(), 5.0]);
    }
}

#[test]
fn only_a_hook_with_a_finding_is_drawn_and_the_others_are_one_table() {
    let mut session = Transcript::new("s1");
    session.plain_hook("SessionStart", "small.sh", &digest("Small", 300));
    session.plain_hook("SessionStart", "large.sh", &digest("Large", 7_000));
    let home = Home::with(session.plain_hook("SessionStart", "digest.sh", &digest("Rules", 12_000)).reply());
    let files = report(&home, &[]);
    let captions: Vec<&str> = page(&files, ".html").split("<figcaption>").skip(1).collect();
    let drawn = |hook: &str| captions.iter().filter(|caption| caption.starts_with(hook)).count();
    assert_eq!(["digest", "large", "small"].map(drawn), [1, 0, 0]);
    assert_eq!(row(page(&files, ".md"), "small (SessionStart)")[1..4], ["1", "1 of 1", "300"]);
}

#[test]
fn an_accepted_loss_is_not_a_fix_as_in_the_audit() {
    let home = Home::with(&session("s1", "2026-10-01", 12_000));
    home.write(".claude/shortfall.toml", "[[accept]]\ndetector = \"hook-over-cap\"\nlabel = \"digest\"\n");
    for flags in [&[][..], &["--redact"]] {
        let index = &report(&home, flags)["index.html"];
        assert_says(index, "Only accepted losses were seen in 1 session.");
        assert!(!index.contains("What to fix"));
    }
}

#[test]
fn our_backticks_become_code_and_a_users_stay_text() {
    let mut session = Transcript::new("s1");
    let home = Home::with(session.plain_hook("SessionStart", "a.sh", &digest("Rules", 12_000)).reply());
    home.write(".claude/shortfall.toml", "[aliases.labels]\na = 'echo `date` now'");
    let html = page(&report(&home, &[]), ".html").to_owned();
    assert_says(&html, "<code>shortfall rescue --install</code>");
    assert_says(&html, "echo `date` now");
    assert!(!html.contains("<code>date") && !html.contains("`shortfall"));
}
