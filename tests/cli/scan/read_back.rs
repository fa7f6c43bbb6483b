//! How much of a saved file the model read later.

use super::*;

fn text() -> String {
    digest("Rules", 12_000)
}

/// `recovered` with the text known, and with both the file and the hook's own record gone.
fn recovered(then: impl for<'t> Fn(&'t mut Transcript, &str) -> &'t mut Transcript) -> [Value; 2] {
    let mut transcript = session(|t| {
        let path = t.unnamed_context(PROMPT, &text()).last_saved_path();
        then(t, &path).reply()
    });
    let known = Home::with(&transcript).rows().of("hook", "recovered")[0].clone();
    transcript.saved.clear();
    [known, Home::with(&transcript).rows().of("hook", "recovered")[0].clone()]
}

#[test]
fn pages_add_up_unless_they_leave_a_gap() {
    assert_eq!(recovered(|t, path| t.read(path, &text(), 1, 2000)), ["whole", "whole"]);
    assert_eq!(recovered(|t, path| t.read(path, &text(), 101, 140).read(path, &text(), 1, 100)), ["whole", "whole"]);
    assert_eq!(recovered(|t, path| t.read(path, &text(), 1, 100).read(path, &text(), 102, 140)), ["part", "part"]);
}

#[test]
fn the_preview_need_not_be_read_again() {
    assert_eq!(recovered(|t, path| t.read(path, &text(), 41, 200)), ["whole", "whole"]);
    assert_eq!(recovered(|t, path| t.read(path, &text(), 1, 30)), ["none", "none"]);
}

#[test]
fn a_shell_can_read_it() {
    assert_eq!(recovered(|t, path| t.bash(&format!("cat {path}"), &text())), ["whole", "whole"]);
    assert_eq!(recovered(|t, path| t.bash(&format!("tail -n 20 {path}"), &text()[11_000..])), ["part", "part"]);
    let found = format!("102:{}", text().lines().nth(101).unwrap());
    assert_eq!(recovered(|t, path| t.bash(&format!("grep -n 101 {path}"), &found)), ["part", "part"]);
}

#[test]
fn a_search_of_all_saved_files_counts_however_many_came_before_it() {
    let found = format!("a.txt:102:{}", text().lines().nth(101).unwrap());
    let after_many_others = |output: &str| {
        let [known, _] = recovered(|t, path| {
            let search = format!("grep -n 101 {}/*.txt", path.rsplit_once('/').unwrap().0);
            for number in 0..100 {
                t.bash(&search, &format!("b.txt:7:line {number} of another file"));
            }
            t.bash(&search, output)
        });
        known
    };
    assert_eq!(after_many_others(&found), "part");
    assert_eq!(after_many_others("b.txt:8:one more of another file"), "none");
}

#[test]
fn naming_the_file_is_not_reading_it() {
    assert_eq!(recovered(|t, path| t.bash(&format!("wc -l {path}"), &format!("240 {path}"))), ["none", "none"]);
    assert_eq!(recovered(|t, path| t.bash(&format!("grep -c rule {path}"), "228").prompt(path)), ["none", "none"]);
}

#[test]
fn the_file_that_a_hook_printed_counts_if_the_text_is_known() {
    assert_eq!(recovered(|t, _| t.read("/home/dev/rules.md", &text(), 1, 2000)), ["whole", "none"]);
    assert_eq!(recovered(|t, _| t.read("/home/dev/rules.md", &text(), 100, 20)), ["part", "none"]);
    let shares_a_line = format!("{}\nand then goes its own way\n", text().lines().nth(101).unwrap());
    assert_eq!(recovered(|t, _| t.read("/home/dev/other.md", &shares_a_line, 1, 2000)), ["none", "none"]);
}

#[test]
fn a_read_that_is_previewed_in_its_turn_recovers_nothing() {
    let again = recovered(|t, path| {
        let (call, sent) = (t.call("Bash", json!({"command": format!("cat {path}")})), t.save("b1.txt", &text()));
        t.result(&call, &sent, json!({"stdout": text()}))
    });
    assert_eq!(again, ["none", "none"]);
}

#[test]
fn what_a_fork_or_a_subagent_reads_is_not_the_parents() {
    let parent = session(|t| t.context_hook(START, "a.sh", &text()).reply());
    let (mut fork, path) = (parent.fork("s2"), parent.last_saved_path());
    let mut agent = Transcript { agent: Some("x1".to_owned()), ..Transcript::new("s1") };
    let home = Home::with(&parent);
    home.add(fork.read(&path, &text(), 1, 2000).reply());
    home.add(agent.read(&path, &text(), 1, 2000).reply());
    assert_eq!(home.rows().of("hook", "recovered"), json!(["none"]));
    assert_eq!(pick([&home.json(&["audit"])["summary"]], "sessions_previewed sessions_preview_only"), json!([[2, 1]]));
}
