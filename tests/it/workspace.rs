//! A scratch folder in which to run the `railcart` program as a user would.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use railcart::cart::Cart;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_railcart");

pub struct Workspace(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

/// Cargo runs tests at the top of the repository.
pub fn repository() -> PathBuf {
    std::env::current_dir().unwrap()
}

pub fn fixture(name: &str) -> PathBuf {
    repository().join("tests/fixtures").join(name)
}

pub fn stored(name: &str) -> Vec<u8> {
    fs::read(fixture(name)).unwrap()
}

/// Every file under a folder, sorted.
pub fn files_under(root: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| !entry.file_type().is_dir());
    files.map(|file| file.path().strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/")).collect()
}

impl Workspace {
    pub fn new() -> Workspace {
        Workspace(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    /// The console sees a change by a file's length and date. A test can write twice in one tick of the disk's clock, as
    /// no person does, so a file that is replaced always gets a later date.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        let date = || path.metadata().and_then(|metadata| metadata.modified()).ok();
        let before = date();
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        if let Some(before) = before.filter(|before| date() <= Some(*before)) {
            // The coarsest disks count in twos of seconds.
            let later = before + Duration::from_secs(2);
            fs::File::options().write(true).open(&path).and_then(|file| file.set_modified(later)).unwrap();
        }
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Copies what is in a folder of fixtures into one of the workspace.
    pub fn copy_in(&self, fixtures: &str, folder: &str) {
        for name in files_under(&fixture(fixtures)) {
            self.write(&format!("{folder}/{name}"), stored(&format!("{fixtures}/{name}")));
        }
    }

    pub fn files(&self, folder: &str) -> Vec<String> {
        files_under(&self.path(folder))
    }

    pub fn cart(&self, name: &str) -> Cart {
        railcart::host::carts::open(&self.path(name)).unwrap().cart
    }

    /// It starts here with no display, and with `home` in the workspace as the data folder.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("RAILCART_HOME", self.path("home"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        let output = self.command(PROGRAM).args(arguments).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code(), out, err }
    }

    #[track_caller]
    pub fn succeed(&self, arguments: &[&str]) -> Ran {
        let ran = self.run(arguments);
        assert_eq!(ran.status, Some(0), "{ran:?}");
        ran
    }

    /// Expects exit status 1 and some words on standard error.
    #[track_caller]
    pub fn fail(&self, arguments: &[&str], words: &str) -> Ran {
        let ran = self.run(arguments);
        assert!(ran.status == Some(1) && ran.err.contains(words), "expected {words:?} in {ran:?}");
        ran
    }
}
