//! The reference Lua, where `RAILCART_REFERENCE_LUA` names one. Releases before 5.4.8 give some other answers.

use std::io::Write;
use std::process::Command;

use super::transcript::PRELUDE;

const DRIVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/generator/driver.lua");
const SEPARATOR: &str = "-- the end of a program --";

pub fn command() -> Option<Command> {
    std::env::var_os("RAILCART_REFERENCE_LUA").map(Command::new)
}

/// What each generated program writes.
pub fn outputs(programs: &[&str]) -> Option<Vec<Vec<u8>>> {
    let (mut lua, mut batch) = (command()?, tempfile::NamedTempFile::new().unwrap());
    for source in [PRELUDE].iter().chain(programs) {
        batch.write_all(&[&(source.len() as u32).to_le_bytes(), source.as_bytes()].concat()).unwrap();
    }
    let ran = lua.arg(DRIVER).arg(batch.path()).arg(SEPARATOR).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    let (separator, mut start) = (format!("\n{SEPARATOR}\n"), 0);
    let until = |end: usize| ran.stdout[std::mem::replace(&mut start, end + separator.len())..end].to_vec();
    let outputs: Vec<_> = memchr::memmem::find_iter(&ran.stdout, &separator).map(until).collect();
    assert_eq!(outputs.len(), programs.len());
    Some(outputs)
}
