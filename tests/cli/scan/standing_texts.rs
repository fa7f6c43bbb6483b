//! Skills, memory, instruction files and MCP servers' instructions.

use super::*;

const SKILL: &str = "name outcome cause emitted_units kept_units";

fn words(size: usize) -> String {
    "abcdefghi_".repeat(size)[..size].to_owned()
}

fn cut_to(size: usize) -> String {
    words(size - 1) + "…"
}

/// An empty description lists a skill by name alone. Release 2.1.110 keeps no `names`.
fn listing(release: &str, skills: &[(&str, &str)]) -> Home {
    build_listing_with_suffix(release, skills, "")
}

fn build_listing_with_suffix(release: &str, skills: &[(&str, &str)], suffix: &str) -> Home {
    let entry =
        |(name, text): &(&str, &str)| if text.is_empty() { format!("- {name}") } else { format!("- {name}: {text}") };
    let mut listing =
        json!({"type": "skill_listing", "content": skills.iter().map(entry).collect::<Vec<_>>().join("\n") + suffix});
    if release != "2.1.110" {
        listing["names"] = skills.iter().map(|(name, _)| *name).collect();
    }
    Home::with(Transcript { release: release.to_owned(), ..Transcript::new("s1") }.attachment(listing).reply())
}

fn install(home: &Home, name: &str, description: &str) {
    home.write(&format!(".claude/skills/{name}/SKILL.md"), format!("---\ndescription: {description}\n---\n"));
}

#[test]
fn a_skill_is_whole_cut_or_listed_by_name_with_or_without_its_file() {
    let home =
        listing("2.1.238", &[("fits", &words(1536)), ("long", &cut_to(1536)), ("own", "And so on…"), ("bare", "")]);
    let expected = |long: Value, bare: Value| {
        json!([
            ["fits", "whole", null, 1536, 1536],
            ["long", "cut", "over_cap", long, 1535],
            ["own", "whole", null, 10, 10],
            ["bare", "nothing", "over_budget", bare, 0]
        ])
    };
    assert_eq!(home.rows().of("skill", SKILL), expected(json!(null), json!(null)));
    install(&home, "long", &(words(1535) + "the lost words"));
    install(&home, "own", "And so on…");
    install(&home, "bare", &words(300));
    assert_eq!(home.rows().of("skill", SKILL), expected(json!(1549), json!(300)));
    let audit = home.stdout(&["audit"]);
    assert_says(&audit, "skill long did not arrive whole why over the cap arrived cut to 1,535 of 1,549 units,");
    assert_says(&audit, "lost \"the lost words\" fix Set `skillListingMaxDescChars` to 2000");
    assert_says(&audit, "skill bare did not arrive whole why over the shared budget arrived listed by name alone");
}

#[test]
fn a_file_that_has_changed_since_gives_no_size() {
    let home = listing("2.1.238", &[("long", &cut_to(1536))]);
    install(&home, "long", &format!("New {}", words(2000)));
    assert_eq!(home.rows().of("skill", SKILL), json!([["long", "cut", "over_cap", null, 1535]]));
}

#[test]
fn an_authors_ellipsis_at_the_cap_is_told_by_the_file() {
    let home = listing("2.1.238", &[("own", &cut_to(1536))]);
    install(&home, "own", &cut_to(1536));
    assert_eq!(home.rows().of("skill", "outcome"), json!(["whole"]));
}

#[test]
fn a_shared_budget_cuts_to_one_length_beside_a_skill_at_the_cap() {
    let home =
        listing("2.1.110", &[("built-in", &cut_to(1536)), ("a", &cut_to(120)), ("b", &cut_to(120)), ("own", "So on…")]);
    assert_eq!(
        home.rows().of("skill", "outcome cause"),
        json!([["cut", "over_cap"], ["cut", "over_budget"], ["cut", "over_budget"], ["whole", null]])
    );
}

#[test]
fn an_ellipsis_that_could_be_either_is_unknown() {
    assert_eq!(listing("2.1.110", &[("a", &cut_to(120))]).rows().of("skill", "outcome"), json!(["unknown"]));
    let alike = listing("2.1.238", &[("a", "Lint, test…"), ("b", "Plan, ship…")]);
    assert_eq!(alike.rows().of("skill", "outcome"), json!(["unknown", "unknown"]));
}

const FOOTER: &str = "\n\nThis list is shortened, and the rest of this footer is not a description.";

#[test]
fn a_footer_is_not_part_of_the_last_description() {
    for footer in [FOOTER, "\n\nA later release words it differently."] {
        let home = build_listing_with_suffix("2.1.361", &[("a", &cut_to(700)), ("b", "Short")], footer);
        assert_eq!(
            home.rows().of("skill", "outcome cause received_units"),
            json!([["cut", "over_budget", 700], ["whole", null, 5]])
        );
    }
}

#[test]
fn a_last_paragraph_without_the_footers_context_is_a_description() {
    let old_release = listing("2.1.238", &[("a", "And so on…"), ("b", "One\n\nTwo")]);
    assert_eq!(old_release.rows().of("skill", "received_units"), json!([10, 8]));
    let nothing_cut = listing("2.1.361", &[("b", "One\n\nTwo")]);
    assert_eq!(nothing_cut.rows().of("skill", "received_units"), json!([8]));
}

/// At a width of 250, the client cuts back to a space after column 125. An older release had 250 as its cap.
#[test]
fn with_a_footer_descriptions_are_cut_to_at_least_half_the_width() {
    let skills =
        [("a", &*cut_to(250)), ("b", &cut_to(250)), ("c", &cut_to(130)), ("own", "So on…"), ("used", &cut_to(1536))];
    let home = build_listing_with_suffix("2.1.359", &skills, FOOTER);
    let over_budget = json!(["cut", "over_budget"]);
    assert_eq!(
        home.rows().of("skill", "outcome cause"),
        json!([over_budget, over_budget, over_budget, ["whole", null], ["cut", "over_cap"]])
    );
}

#[test]
fn with_a_footer_one_wide_ellipsis_does_not_show_that_narrow_ones_are_whole() {
    let home = build_listing_with_suffix("2.1.361", &[("used", &cut_to(900)), ("a", &cut_to(100))], FOOTER);
    install(&home, "used", &cut_to(900));
    assert_eq!(home.rows().of("skill", "outcome"), json!(["whole", "unknown"]));
    install(&home, "a", &words(400));
    assert_eq!(home.rows().of("skill", "outcome"), json!(["whole", "cut"]));
}

#[test]
fn the_users_settings_move_the_cap_and_excuse_a_bare_name() {
    let home = listing("2.1.238", &[("long", &cut_to(400)), ("bare", "")]);
    home.write(
        ".claude/settings.json",
        r#"{"skillListingMaxDescChars": 400, "skillOverrides": {"bare": "name-only"}}"#,
    );
    assert_eq!(home.rows().of("skill", "outcome is_loss"), json!([["cut", true], ["nothing", false]]));
}

#[test]
fn the_audit_lists_the_users_own_skills_first() {
    let home = listing("2.1.238", &[("a:plugin", &cut_to(1536)), ("mine", "")]);
    install(&home, "mine", "Mine");
    let audit = home.json(&["audit"]);
    assert_eq!(
        pick(audit["other_cuts"].as_array().unwrap(), "name skill_owner"),
        json!([["mine", "user"], ["a:plugin", "plugin"]])
    );
}

fn index(lines: usize) -> String {
    (1..=lines).map(|number| format!("- note {number:03}")).collect::<Vec<_>>().join("\n")
}

fn cut_index() -> Transcript {
    let warning = "> WARNING: MEMORY.md is 260 lines (limit: 200). Loaded in part: 60 of 260 lines were cut off.";
    let path = format!("/home/dev/{FOLDER}/memory/MEMORY.md");
    let file = json!({"path": path, "type": "AutoMem", "content": format!("{}\n\n{warning}", index(200))});
    session(|t| t.attachment(json!({"type": "instructions", "files": [file]})).reply())
}

#[test]
fn a_cut_memory_index_has_its_size_while_the_file_is_unchanged() {
    let with_extras = format!("---\nname: index\n---\n<!-- keep\nshort -->\n{}\n", index(260));
    for (on_disk, emitted) in [(index(260), json!(2859)), (with_extras, json!(2859)), (index(270), json!(null))] {
        let home = Home::with(&cut_index());
        home.write(&format!("{FOLDER}/memory/MEMORY.md"), on_disk);
        assert_eq!(
            home.rows().of("memory", "outcome cause emitted_units kept_units lost_lines first_lost_line"),
            json!([["cut", "over_line_limit", emitted, 2199, 60, 201]])
        );
    }
}

#[test]
fn a_worktrees_memory_is_in_its_repositorys_folder() {
    let home = Home::new();
    home.write(&format!("{FOLDER}--claude-worktrees-fix/s1.jsonl"), cut_index().text());
    home.write(&format!("{FOLDER}/memory/MEMORY.md"), index(260));
    let audit = home.stdout(&["audit"]);
    assert_says(&audit, "why over the line limit arrived 60 lines lost");
    assert_says(&audit, "lost \"- note 201\"");
}

#[test]
fn instruction_files_have_no_cap_whatever_their_name() {
    let file = |name: &str| json!({"path": format!("{PROJECT}/{name}"), "type": "Project", "content": words(60_000)});
    let rows = rows_of(|t| {
        t.attachment(json!({"type": "instructions", "files": [file("CLAUDE.md"), file("memory/MEMORY.md")]}));
        t.attachment(json!({"type": "nested_memory", "content": file("src/CLAUDE.md")})).reply()
    });
    assert_eq!(
        rows.select("deliveries", "source outcome kept_units requests"),
        json!(vec![json!(["instructions", "whole", 60_000, 1]); 3])
    );
}

#[test]
fn a_servers_instructions_are_cut_where_the_marker_ends_them() {
    let blocks = [format!("## docs\n{}… [truncated]", words(2048)), "## notes\nSay … [truncated] if so.".to_owned()];
    let delta = json!({"type": "mcp_instructions_delta", "addedNames": ["docs", "notes"], "addedBlocks": blocks});
    assert_eq!(
        rows_of(|t| t.attachment(delta)).of("mcp_instructions", "name outcome emitted_units kept_units received_units"),
        json!([["docs", "cut", null, 2048, 2061], ["notes", "whole", 24, 24, 24]])
    );
}
