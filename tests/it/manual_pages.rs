//! Every page of the manual: its links lead somewhere, and its commands work.

use std::fs;
use std::path::{Path, PathBuf};

use crate::workspace::{PROGRAM, repository, stored};

pub fn pages() -> Vec<PathBuf> {
    let in_docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let others = ["README.md", "CHANGELOG.md", "carts/README.md"].map(|name| repository().join(name));
    let mut pages: Vec<_> =
        in_docs.filter(|path| path.extension().is_some_and(|end| end == "md")).chain(others).collect();
    pages.sort();
    pages
}

fn read(page: &Path) -> String {
    fs::read_to_string(page).unwrap().replace("\r\n", "\n")
}

pub fn blocks_in(page: &Path, language: &str) -> Vec<String> {
    let text = read(page);
    text.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)).map(str::to_owned).collect()
}

fn prose(page: &Path) -> String {
    read(page).split("```").step_by(2).collect()
}

fn anchor(heading: &str) -> String {
    let kept = heading.trim().chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_and_every_page_is_in_the_readme() {
    let (mut broken, readme) = (Vec::new(), read(&repository().join("README.md")));
    for page in pages() {
        let name = page.strip_prefix(repository()).unwrap().to_str().unwrap().replace('\\', "/");
        broken
            .extend((name != "README.md" && !readme.contains(&format!("({name})"))).then(|| format!("README: {name}")));
        let outside_code: String = prose(&page).split('`').step_by(2).collect();
        for link in outside_code.split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || {
                let text = prose(&target);
                text.lines().any(|line| line.starts_with('#') && anchor(line.trim_start_matches('#')) == heading)
            };
            if !(link.contains("://") || target.exists() && (heading.is_empty() || has_heading())) {
                broken.push(format!("{name}: {link}"));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

/// Each page starts with these. A file's kind goes by its content, so ours can stand in for a reader's video and art.
/// Windows are not opened, and the one address is that of the collection just built.
#[cfg(target_os = "linux")]
const BEFORE: &str = r#"
    set -e
    railcart() {
        case $1 in
            run | edit | mygame) [[ $* == *--headless* ]] || set -- "$@" --headless --frames 2 ;;
        esac
        "$PROGRAM" "${@/https:\/\/carts.example\//site}"
    }
    [[ $EXAMPLE == *"new mygame"* ]] || railcart new mygame --template platformer
    mkdir frames maps mycarts windows
    ln -s "$TOP/carts" carts
    ln -s "$PROGRAM" windows/railcart.exe
    cp "$FIXTURES/version-1/packed.cart" mycarts/siding.cart
    for name in hero.aseprite frames/{1..13}.png; do cp "$TOP/bios/desktop/railcart.png" $name; done
    [[ $EXAMPLE != *holiday* ]] || {
        railcart flc encode frames -o holiday.flc --fps 1 --size 32x20
        cp holiday.flc holiday.mp4
        mv holiday.flc holiday.mov
    }
    for name in thunder.wav tune.ogg jump.sfxr; do cp "$FIXTURES/tone.ogg" $name; done
    cp "$FIXTURES/imports-1/tune.mid" theme.mid
    echo '<map width="1" height="1" tilewidth="8" tileheight="8"/>' >level.tmx
    printf 'GIMP Palette\n40 20 60\n' >dusk.gpl
    echo 'function _draw() end' >game.lua
    echo '5 press a' >jump.txt
    [[ $EXAMPLE != *"input win.replay"* ]] || railcart run mygame --headless --input jump.txt --record win.replay
    [[ $EXAMPLE != *"join cars"* ]] || railcart chain new cars/one.cart
"#;

#[cfg(target_os = "linux")]
#[test]
fn every_command_runs() {
    let has_ffmpeg = std::process::Command::new("ffmpeg").arg("-version").output().is_ok();
    for page in pages() {
        // The other blocks are the maintainers' builds, tests and benches.
        let is_for_users = |block: &String| block.lines().any(|line| line.starts_with("railcart "));
        let example: String = blocks_in(&page, "sh").into_iter().filter(is_for_users).collect();
        let example = if has_ffmpeg { example } else { example.replace("--record flight.mp4", "") };
        if example.is_empty() {
            continue;
        }
        let workspace = crate::workspace::Workspace::new();
        let mut shell = workspace.command("bash");
        shell.args(["-c", &format!("{BEFORE}\nset -x\n{example}")]);
        shell.env("PROGRAM", PROGRAM).env("EXAMPLE", &example);
        shell.env("TOP", repository()).env("FIXTURES", crate::workspace::fixture(""));
        shell.env("XDG_DATA_HOME", workspace.path("data"));
        let output = shell.output().unwrap();
        assert!(output.status.success(), "{}:\n{}", page.display(), String::from_utf8_lossy(&output.stderr));
    }
}

/// Sound files, block maps and input scripts have tests of their own.
#[test]
fn every_example_of_a_carts_text_files_is_read() {
    let film = stored("version-2/folder/films/Clip.flc");
    for page in ["events", "films", "objects", "stage-files", "cart-formats"] {
        let page = repository().join(format!("docs/{page}.md"));
        for example in ["text\n", "toml\n", "\n"].into_iter().flat_map(|language| blocks_in(&page, language)) {
            let mut words = example.split_whitespace();
            let name = match words.next().unwrap() {
                "when" | "note" => "cart.events",
                "kind" => "kinds.txt",
                "value" => "globals.txt",
                "background" => "scenes/yard.scene",
                "rate" => "films/news.film",
                "format" => "cart.toml",
                "#" => words.next().unwrap().trim_end_matches(':'),
                other => panic!("{}: no file starts with {other}", page.display()),
            };
            let files = [("main.lua", &b""[..]), ("films/news.flc", &film), (name, example.as_bytes())];
            let files = files.map(|(name, bytes)| (name.to_owned(), bytes.to_vec())).into();
            let read = railcart::cart::folder::read(&files, &mut Vec::new());
            read.unwrap_or_else(|error| panic!("{}: {error}", page.display()));
        }
    }
    for example in blocks_in(&repository().join("docs/replays.md"), "text") {
        railcart::console::Script::parse(&example).unwrap();
    }
}
