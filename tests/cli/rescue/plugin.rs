//! The repository's own plugin. `.ci/plugin` tries it in a real client.

use super::*;

fn read(file: &str) -> Value {
    serde_json::from_str(&std::fs::read_to_string(in_repository(file)).unwrap()).unwrap()
}

#[test]
fn its_entries_are_those_of_install_and_its_version_the_programs() {
    let home = Home::new();
    home.stdout(&["rescue", "--install"]);
    let mut expected: Value = serde_json::from_str(&home.read(".claude/settings.json")).unwrap();
    // They differ only in how they find the program.
    for groups in expected["hooks"].as_object_mut().unwrap().values_mut() {
        for entry in groups[0]["hooks"].as_array_mut().unwrap() {
            let after_name = entry["command"].as_str().unwrap().split_once(" rescue --entry user-").unwrap().1;
            let number = after_name.split(' ').next().unwrap().to_owned();
            let script = "\"${CLAUDE_PLUGIN_ROOT}/hooks/shortfall.sh\"";
            entry["command"] = json!(format!("sh {script} rescue --entry plugin-{number}"));
        }
    }
    assert_eq!(read("plugin/hooks/hooks.json"), expected);
    assert_eq!(read("plugin/.claude-plugin/plugin.json")["version"], env!("CARGO_PKG_VERSION"));
}

/// A session has lost a text, and the plugin was installed after it.
fn with_the_plugin() -> Home {
    let mut live = Live::started_with(&digest("Rules", 25_000));
    live.home.stdout(&["rescue", "--uninstall"]);
    live.end_turn();
    let home = live.home;
    let hooks = home.write("copy/hooks/hooks.json", read("plugin/hooks/hooks.json").to_string());
    std::fs::File::options().write(true).open(hooks).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let install = json!({"installPath": home.path("copy"), "installedAt": "2026-10-02T00:00:00.000Z"});
    let record = json!({"plugins": {"shortfall@shortfall": [install]}});
    home.write(".claude/plugins/installed_plugins.json", record.to_string());
    home.write(".claude/settings.json", json!({"enabledPlugins": {"shortfall@shortfall": true}}).to_string());
    home
}

#[test]
fn it_counts_as_rescue_only_with_a_program_that_its_hooks_will_find() {
    let home = with_the_plugin();
    for (folder, is_found) in [("bin", true), (".npm/_npx/0a1b/bin", false), ("app/node_modules/.bin", false)] {
        home.write(&format!("{folder}/shortfall"), "");
        let run = |arguments: &[&str]| Ran::from(home.command(arguments).env("PATH", home.path(folder)));
        assert_eq!(run(&["check", "code/app"]).code, if is_found { 0 } else { 1 }, "{folder}");
        let fix = if is_found { "`rescue` is installed" } else { "Run `shortfall rescue --install`" };
        assert_says(&run(&["audit"]).stdout, fix);
        let state = if is_found { "is on, and runs rescue" } else { "is on, but does nothing" };
        assert_says(&run(&["rescue", "--uninstall"]).stdout, state);
    }
}
