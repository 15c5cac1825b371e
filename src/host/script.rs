//! The process's own streams, files and clock, as a plain Lua script sees them.

use std::io::{self, BufRead, BufWriter, IsTerminal, Stdout, Write};
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use crate::lua::System;

pub struct ProcessSystem {
    folder: PathBuf,
    output: BufWriter<Stdout>,
    is_watched: bool,
    started: Instant,
}

impl ProcessSystem {
    pub fn for_script(script: &Path) -> ProcessSystem {
        ProcessSystem {
            folder: script.parent().unwrap_or(script).to_owned(),
            output: BufWriter::new(io::stdout()),
            is_watched: io::stdout().is_terminal(),
            started: Instant::now(),
        }
    }
}

impl System for ProcessSystem {
    fn write_output(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.output.write_all(bytes)?;
        if self.is_watched { self.output.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    fn write_error(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.flush()?;
        io::stderr().write_all(bytes)
    }

    fn read_line(&mut self) -> io::Result<Vec<u8>> {
        self.flush()?;
        let mut line = Vec::new();
        io::stdin().lock().read_until(b'\n', &mut line)?;
        Ok(line)
    }

    fn read_file(&mut self, path: &str) -> io::Result<Vec<u8>> {
        std::fs::read(self.folder.join(path))
    }

    fn clock(&mut self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    fn time(&mut self) -> i64 {
        SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs() as i64)
    }
}
