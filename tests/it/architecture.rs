//! The source keeps to what `docs/architecture.md` says of it.

use std::path::Path;

use walkdir::WalkDir;

const MOST_LINES: usize = 700;

/// In the order of the page's table.
fn modules() -> Vec<&'static str> {
    let rows = include_str!("../../docs/architecture.md").lines().filter_map(|line| line.strip_prefix("| `"));
    rows.filter_map(|row| row.split('`').next()).collect()
}

/// Each file's path, its top module and its text.
fn sources() -> impl Iterator<Item = (String, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "rs")).map(move |path| {
        let inside = path.strip_prefix(&root).unwrap();
        let module = inside.with_extension("").iter().next().unwrap().display().to_string();
        (inside.display().to_string(), module, std::fs::read_to_string(&path).unwrap())
    })
}

#[test]
fn each_module_uses_only_those_above_it() {
    let modules = modules();
    for (path, module, text) in sources().filter(|(_, module, _)| !["lib", "main"].contains(&&**module)) {
        let place = modules.iter().position(|known| *known == module);
        let below = &modules[1 + place.unwrap_or_else(|| panic!("the table has no row for {module}"))..];
        for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
            for used in line.split("crate::").skip(1) {
                assert!(!used.starts_with('{'), "{path} needs a line for each module: {line}");
                let used = used.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap();
                assert!(!below.contains(&used), "{path} uses {used}, which is below {module}");
            }
        }
    }
}

#[test]
fn no_file_is_too_long() {
    for (path, _, text) in sources() {
        assert!(text.lines().count() <= MOST_LINES, "{path} has more than {MOST_LINES} lines");
    }
}

#[test]
fn the_editors_and_the_shell_start_no_threads() {
    for (path, _, text) in sources().filter(|(_, module, _)| ["editor", "shell"].contains(&&**module)) {
        assert!(!text.contains("thread::"), "{path} should give its work to the desk");
    }
}
