//! Where this program is installed, which decides whether a hook will find it in a later session.

use regex::Regex;
use std::env;
use std::path::Path;
use std::sync::LazyLock;

/// The name of the plugin that runs `rescue`.
pub const PLUGIN: &str = "shortfall";

/// Whether `path` lies in a folder that `npx`, `pnpm dlx`, `yarn dlx`, `bunx`, `uvx` or `pipx run` may clear.
pub fn is_in_a_cache(path: &Path) -> bool {
    static FOLDERS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"/(_npx|dlx|dlx-[0-9]+|bunx-[^/]+|archive-v[0-9]+|(\.cache|Caches)/pipx|pipx/(\.cache|Cache))/")
            .expect("a valid pattern")
    });
    FOLDERS.is_match(&path.to_string_lossy().replace('\\', "/"))
}

/// Whether the `PATH` has a `shortfall`, other than one that was put there for this run alone.
pub fn is_on_the_path() -> bool {
    static IS_THERE: LazyLock<bool> =
        LazyLock::new(|| env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|it| holds_the_program(&it)));
    *IS_THERE
}

fn holds_the_program(folder: &Path) -> bool {
    // `npx` and `npm run` add a project's own commands to the PATH.
    if folder.ends_with("node_modules/.bin") {
        return false;
    }
    let mut programs = ["shortfall", "shortfall.exe"].iter().filter_map(|name| folder.join(name).canonicalize().ok());
    programs.any(|program| program.is_file() && !is_in_a_cache(&program))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_runners_cache_is_told_from_an_install() {
        for (path, is_cache) in [
            ("/home/dev/.npm/_npx/0a1b/node_modules/shortfall-linux-x64/bin/shortfall", true),
            (r"C:\Users\dev\AppData\Local\npm-cache\_npx\0a1b\node_modules\x\bin\shortfall.exe", true),
            ("/home/dev/.cache/pnpm/dlx/0a1b/node_modules/x/bin/shortfall", true),
            ("/home/dev/.cache/uv/archive-v0/0a1b/bin/shortfall", true),
            ("/home/dev/.cache/pipx/0a1b/bin/shortfall", true),
            ("/usr/lib/node_modules/shortfall/node_modules/shortfall-linux-x64/bin/shortfall", false),
            ("/home/dev/.local/share/uv/tools/shortfall-cli/bin/shortfall", false),
            ("/home/dev/.local/share/pipx/venvs/shortfall-cli/bin/shortfall", false),
            ("/home/dev/.cargo/bin/shortfall", false),
        ] {
            assert_eq!(is_in_a_cache(Path::new(path)), is_cache, "{path}");
        }
    }
}
