//! Replays and input scripts on a disk.

use std::path::Path;

use super::files;
use crate::cart::{Result, refuse, text};
use crate::console::Script;
use crate::limits::described;

/// Going by its name.
pub fn is_replay(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("replay"))
}

pub fn read(path: &Path) -> Result<Script> {
    let bytes = files::read(path, described::INPUT_SCRIPT_BYTES.max, described::INPUT_SCRIPT_BYTES)?;
    let script = text::decode(&bytes).and_then(|text| match Script::parse(&text)? {
        script if is_replay(path) && script.opening().is_none() => {
            refuse!("this is not a replay: it does not start with a line such as \"replay 1\"")
        }
        script => Ok(script),
    });
    script.map_err(|error| error.within(path.display()))
}
