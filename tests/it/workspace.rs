//! A scratch folder in which to run the `railcart` program as a user would.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use railcart::cart::Cart;
use tempfile::TempDir;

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

impl Workspace {
    pub fn new() -> Workspace {
        Workspace(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Every file under a folder, sorted.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let root = self.path(folder);
        let entries = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().map(Result::unwrap);
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files.map(|file| file.path().strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/")).collect()
    }

    pub fn cart(&self, name: &str) -> Cart {
        railcart::host::carts::open(&self.path(name)).unwrap().cart
    }

    /// Runs with no display, and with `home` in the workspace as the data folder.
    pub fn run(&self, arguments: &[&str]) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_railcart"));
        command.args(arguments).current_dir(self.0.path()).env("RAILCART_HOME", self.path("home"));
        let output = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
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
