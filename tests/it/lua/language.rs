//! The scripts in `tests/lua`, which fail by raising an error.

use std::path::PathBuf;

use railcart::host::script::ProcessSystem;
use railcart::lua::{Dispatcher, Tuning, run_script};

use super::reference;
use crate::workspace::repository;

pub fn scripts() -> Vec<PathBuf> {
    let folder = repository().join("tests/lua");
    let mut scripts: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    scripts.retain(|script| !script.ends_with("check.lua"));
    scripts.sort();
    assert!(!scripts.is_empty());
    scripts
}

fn run_all(tuning: Tuning) {
    for script in scripts() {
        let (source, name) = (std::fs::read(&script).unwrap(), script.file_name().unwrap().to_str().unwrap());
        match run_script(&mut ProcessSystem::for_script(&script), &source, name, &[], tuning) {
            Ok(code) => assert_eq!(code, 0, "{name}"),
            Err(failure) => panic!("with {tuning:?}\n{failure}"),
        }
    }
}

#[test]
fn the_language_scripts_pass_under_every_dispatcher_and_in_the_reference() {
    for &dispatcher in Dispatcher::ALL {
        run_all(Tuning { dispatcher, ..Tuning::default() });
    }
    for script in scripts().iter().filter(|script| !script.file_name().unwrap().to_str().unwrap().starts_with("ours_"))
    {
        let Some(mut lua) = reference::command() else { return };
        let ran = lua.arg(script).current_dir(script.parent().unwrap()).output().unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    }
}

#[test]
fn the_language_scripts_pass_without_speed_ups() {
    run_all(Tuning { fusion: false, specialisation: false, inline_caches: false, ..Tuning::default() });
}

#[test]
fn the_language_scripts_pass_with_a_collection_after_every_allocation() {
    run_all(Tuning { collect_always: true, ..Tuning::default() });
}
