//! Running ffmpeg, which is the way to and from modern video. Nothing else needs it to be installed.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek};
use std::path::Path;
use std::process::{Child, Command, Stdio};

const NOT_INSTALLED: &str = "this needs the program ffmpeg, which is not installed. Get it from ffmpeg.org, or with \
    \"sudo apt install ffmpeg\", \"brew install ffmpeg\" or \"winget install ffmpeg\"";

/// Dropping it stops the program.
pub struct Ffmpeg {
    pub child: Child,
    /// A file and not a pipe, which could fill up and stall it.
    complaints: File,
}

/// A path as an argument that cannot be taken for an option or an address.
pub fn file(path: &Path) -> OsString {
    [OsString::from("file:"), path.into()].into_iter().collect()
}

impl Ffmpeg {
    /// Its standard input is a pipe.
    pub fn start(arguments: impl FnOnce(&mut Command) -> &mut Command) -> io::Result<Ffmpeg> {
        let (mut command, complaints) = (Command::new("ffmpeg"), tempfile::tempfile()?);
        command.args(["-nostdin", "-loglevel", "error"]);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(complaints.try_clone()?);
        match arguments(&mut command).spawn() {
            Err(error) if error.kind() == ErrorKind::NotFound => Err(io::Error::other(NOT_INSTALLED)),
            child => Ok(Ffmpeg { child: child?, complaints }),
        }
    }

    /// Stops it, and gives the start of what it wrote to standard error.
    pub fn said(mut self) -> io::Result<String> {
        self.child.kill().and_then(|()| self.child.wait())?;
        let mut said = Vec::new();
        self.complaints.rewind()?;
        (&self.complaints).take(1 << 20).read_to_end(&mut said)?;
        Ok(String::from_utf8_lossy(&said).into_owned())
    }

    /// Ends its input, and waits for it.
    pub fn finish(mut self) -> io::Result<()> {
        let status = self.child.wait()?;
        if status.success() {
            return Ok(());
        }
        let cause = self.said()?.lines().next().map_or(status.to_string(), str::to_owned);
        Err(io::Error::other(format!("ffmpeg failed: {cause}")))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
