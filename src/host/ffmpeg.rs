//! Running ffmpeg, which is the way to and from modern video. Nothing else needs it to be installed.
//!
//! No wait for it is endless. Only a thread can wait on a pipe for a limited time on every system, so each pipe has
//! one, which ends when ffmpeg does.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::thread;
use std::time::Duration;

const NOT_INSTALLED: &str = "this needs the program ffmpeg, which is not installed. Get it from ffmpeg.org, or with \
    \"sudo apt install ffmpeg\", \"brew install ffmpeg\" or \"winget install ffmpeg\"";

/// How long ffmpeg may go without giving or taking anything.
const PATIENCE: Duration = Duration::from_secs(30);
/// Waits are counted in these, so that time in which the computer sleeps is not held against it.
const GLANCE: Duration = Duration::from_millis(5);

/// Dropping it stops the program.
pub struct Ffmpeg {
    child: Child,
    /// A file and not a pipe, which could fill up and stall it.
    complaints: File,
}

/// A path as an argument that cannot be taken for an option or an address.
pub fn file(path: &Path) -> OsString {
    [OsString::from("file:"), path.into()].into_iter().collect()
}

/// Tries until `glance`, which takes a [`GLANCE`] to fail, gives something.
fn within<T>(limit: Duration, mut glance: impl FnMut() -> Option<io::Result<T>>) -> io::Result<T> {
    (0..limit.as_millis() / GLANCE.as_millis()).find_map(|_| glance()).unwrap_or_else(|| {
        Err(io::Error::other(format!("ffmpeg did nothing for {} seconds, so it was stopped", limit.as_secs())))
    })
}

impl Ffmpeg {
    pub fn start(arguments: impl FnOnce(&mut Command) -> &mut Command) -> io::Result<Ffmpeg> {
        let (mut command, complaints) = (Command::new("ffmpeg"), tempfile::tempfile()?);
        command.args(["-nostdin", "-hide_banner", "-loglevel", "error"]).env("AV_LOG_FORCE_NOCOLOR", "1");
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(complaints.try_clone()?);
        // A windowed program's child would otherwise open a console. This is CREATE_NO_WINDOW.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
        // Ctrl+C is for us to act on: a recording still needs its ffmpeg. Without us, its pipe closes and it ends.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        match arguments(&mut command).spawn() {
            Err(error) if error.kind() == ErrorKind::NotFound => Err(io::Error::other(NOT_INSTALLED)),
            child => Ok(Ffmpeg { child: child?, complaints }),
        }
    }

    /// Stops it, and gives the start of what it wrote to standard error.
    pub fn said(&mut self) -> io::Result<String> {
        self.child.kill().and_then(|()| self.child.wait())?;
        let mut said = Vec::new();
        self.complaints.rewind()?;
        (&self.complaints).take(1 << 20).read_to_end(&mut said)?;
        Ok(String::from_utf8_lossy(&said).into_owned())
    }

    /// Waits for it to end, for longer than usual by `work`. Gives its first complaint, if it went on despite any.
    pub fn finish(&mut self, work: Duration) -> io::Result<Option<String>> {
        let status = within(PATIENCE + work, || {
            let status = self.child.try_wait().transpose();
            if status.is_none() {
                thread::sleep(GLANCE);
            }
            status
        })?;
        // A line may start with the part of ffmpeg that it is from, such as "[h264 @ 0x55d0]".
        let plain =
            |line: &str| line.rsplit_once("] ").filter(|_| line.starts_with('[')).map_or(line, |it| it.1).to_owned();
        let complaint = self.said()?.lines().next().map(plain);
        if status.success() {
            return Ok(complaint);
        }
        Err(io::Error::other(format!("ffmpeg failed: {}", complaint.unwrap_or(status.to_string()))))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// An ffmpeg whose standard output is read, in pieces of one size.
pub struct Giver {
    pub ffmpeg: Ffmpeg,
    pieces: Receiver<io::Result<Vec<u8>>>,
}

impl Giver {
    pub fn start(piece_bytes: usize, arguments: impl FnOnce(&mut Command) -> &mut Command) -> io::Result<Giver> {
        let mut ffmpeg = Ffmpeg::start(|command| arguments(command.stdout(Stdio::piped())))?;
        let (mut stdout, (send, pieces)) = (ffmpeg.child.stdout.take().expect("it is piped"), sync_channel(2));
        thread::spawn(move || {
            loop {
                let mut piece = Vec::with_capacity(piece_bytes);
                let read = stdout.by_ref().take(piece_bytes as u64).read_to_end(&mut piece);
                let is_last = piece.len() < piece_bytes;
                if (read.is_ok() && piece.is_empty()) || send.send(read.map(|_| piece)).is_err() || is_last {
                    break;
                }
            }
        });
        Ok(Giver { ffmpeg, pieces })
    }

    /// `None` once ffmpeg has closed its output.
    pub fn piece(&self, is_wanted: impl Fn() -> bool) -> io::Result<Option<Vec<u8>>> {
        within(PATIENCE, || match self.pieces.recv_timeout(GLANCE) {
            _ if !is_wanted() => Some(Err(io::Error::new(ErrorKind::Interrupted, "it was stopped"))),
            Ok(piece) => Some(piece.map(Some)),
            Err(RecvTimeoutError::Disconnected) => Some(Ok(None)),
            Err(RecvTimeoutError::Timeout) => None,
        })
    }
}

/// An ffmpeg whose standard input is written.
pub struct Taker {
    ffmpeg: Ffmpeg,
    pieces: Sender<Vec<u8>>,
    written: Receiver<io::Result<()>>,
}

impl Taker {
    pub fn start(arguments: impl FnOnce(&mut Command) -> &mut Command) -> io::Result<Taker> {
        let mut ffmpeg = Ffmpeg::start(|command| arguments(command.stdin(Stdio::piped())))?;
        let mut stdin = ffmpeg.child.stdin.take().expect("it is piped");
        let ((pieces, waiting), (tell, written)) = (channel::<Vec<u8>>(), channel());
        thread::spawn(move || waiting.iter().try_for_each(|piece| tell.send(stdin.write_all(&piece))));
        Ok(Taker { ffmpeg, pieces, written })
    }

    pub fn give(&mut self, piece: Vec<u8>) -> io::Result<()> {
        self.pieces.send(piece).map_err(io::Error::other)?;
        let written = within(PATIENCE, || self.written.recv_timeout(GLANCE).ok().map(Ok))?;
        // Its own words tell more than a broken pipe.
        written.or_else(|error| self.ffmpeg.finish(Duration::ZERO).and(Err(error)))
    }

    /// Ends its input, and waits for it as [`Ffmpeg::finish`] does.
    pub fn finish(mut self, work: Duration) -> io::Result<()> {
        drop(self.pieces);
        self.ffmpeg.finish(work).map(drop)
    }
}
