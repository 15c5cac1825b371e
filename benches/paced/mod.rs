//! Playing some actions at the pace of a window, so that other threads have their time too.

use std::time::{Duration, Instant};

use railcart::console::{Playback, Script};

/// `actions` are lines of an input script without their frame numbers, parted by `; `. They come `pitch` frames apart,
/// and `rest` frames follow the last. `frame` takes the input, steps and draws.
pub fn slowest_frame(actions: &str, pitch: usize, rest: u64, mut frame: impl FnMut(&mut Playback)) -> Duration {
    let text: String = actions.split("; ").enumerate().map(|(at, line)| format!("{} {line}\n", pitch * at)).collect();
    let script = Script::parse(&text).unwrap();
    let (frames, mut playback) = (script.frames() + rest, Playback::new(script));
    let time = |_| {
        let start = Instant::now();
        frame(&mut playback);
        let spent = start.elapsed();
        std::thread::sleep(Duration::from_millis(16).saturating_sub(spent));
        spent
    };
    (0..frames).map(time).max().unwrap()
}
