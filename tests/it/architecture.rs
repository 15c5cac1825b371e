//! The source keeps to what `docs/architecture.md` says of it.

use walkdir::WalkDir;

use crate::workspace::repository;

const PAGE: &str = include_str!("../../docs/architecture.md");
const MOST_LINES: usize = 700;

/// In the order of the page's table.
fn modules() -> Vec<&'static str> {
    let rows = PAGE.lines().filter_map(|line| line.strip_prefix("| `"));
    rows.filter_map(|row| row.split('`').next()).collect()
}

/// Each file's path, its top module and its text.
fn sources() -> impl Iterator<Item = (String, String, String)> {
    let root = repository().join("src");
    let paths = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "rs")).map(move |path| {
        let inside = path.strip_prefix(&root).unwrap();
        let module = inside.with_extension("").iter().next().unwrap().display().to_string();
        (inside.display().to_string().replace('\\', "/"), module, std::fs::read_to_string(&path).unwrap())
    })
}

fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim_start().starts_with("//"))
}

/// No file may have any of these words in its code, unless its path starts with one of `places`.
fn assert_only_in(places: &[&str], words: &str) {
    let is_in_a_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    for (path, _, text) in sources().filter(|(path, ..)| !places.iter().any(|place| path.starts_with(place))) {
        for (line, word) in code_lines(&text).flat_map(|line| words.split_whitespace().map(move |word| (line, word))) {
            let is_used = |(at, _)| !word.starts_with(is_in_a_name) || !line[..at].ends_with(is_in_a_name);
            assert!(!line.match_indices(word).any(is_used), "{path} has {word}, which is for {places:?}:\n{line}");
        }
    }
}

#[test]
fn each_module_uses_only_those_above_it() {
    let modules = modules();
    for (path, module, text) in sources().filter(|(_, module, _)| !["lib", "main"].contains(&&**module)) {
        let place = modules.iter().position(|known| *known == module);
        let below = &modules[1 + place.unwrap_or_else(|| panic!("the table has no row for {module}"))..];
        for line in code_lines(&text) {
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
fn only_the_host_and_the_command_line_reach_outside() {
    let files = "std::fs fs:: tempfile:: walkdir:: directories:: .exists() .is_file() .is_dir() .metadata() \
                 .canonicalize() .read_dir()";
    let system = "std::thread thread:: std::process process:: env::var env::args env::current_ env::home_dir env::temp_dir \
                  getrandom:: Instant SystemTime stdin( stdout( stderr( print!( println!( eprint!( eprintln!( dbg!(";
    let devices = "Tcp Udp ureq:: winit:: softbuffer:: rodio:: gilrs:: arboard::";
    assert_only_in(&["host/", "cli/", "main.rs"], &[files, system, devices].join(" "));
}

#[test]
fn unsafe_code_keeps_to_its_places() {
    let rule =
        PAGE.lines().find_map(|line| line.strip_prefix("- **`unsafe` is only in**")).expect("the page has the rule");
    assert_only_in(&rule.split('`').skip(1).step_by(2).collect::<Vec<_>>(), "unsafe");
}
