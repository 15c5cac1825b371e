//! What sound costs, as a share of one core. Each figure is the best of many seconds, which leaves out other programs.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use railcart::host::bundled;
use railcart::host::sound_queue::SoundQueue;
use railcart::limits::{FRAMES_PER_SECOND, SAMPLES_PER_FRAME, VOICES};
use railcart::sound::{Chip, Cue, Effect, Encoder, Knob, Play, Wave};

fn report(name: &str, mut frame: impl FnMut()) {
    let second = |_| {
        let start = Instant::now();
        (0..FRAMES_PER_SECOND).for_each(|_| frame());
        start.elapsed()
    };
    let best = (0..100).map(second).min().unwrap_or_default().as_secs_f64();
    println!("{name:36}{:7.1} us a frame{:8.3}% of a core", best * 1e6 / FRAMES_PER_SECOND as f64, best * 100.0);
}

fn report_chip(name: &str, mut chip: Chip) {
    report(name, || _ = black_box(chip.render()));
}

/// Every voice has a filter, vibrato, an arpeggio and a sweep.
fn busy(waves: [Wave; VOICES], note: i32) -> Chip {
    use Knob::{ArpeggioLoop, Endless, Filter, Pitch, Second, Vibrato, WidthSweep};
    let mut chip = Chip::default();
    for wave in waves {
        let mut effect =
            Effect::with("", &[(Filter, 1), (Vibrato, 50), (Second, 7), (ArpeggioLoop, 1), (WidthSweep, 90)]);
        [(Knob::Wave, wave as i32), (Pitch, note), (Endless, 1)]
            .into_iter()
            .for_each(|(knob, to)| effect.set(knob, to));
        chip.play(&Arc::new(effect), Play::default());
    }
    chip
}

fn main() {
    use Wave::{Drawn, Noise, Pulse, Saw, Ted, Triangle};
    report_chip("silence", Chip::default());
    let mut chip = Chip::new(bundled::CARTS.read("updraft", &mut Vec::new()).expect("it is bundled").sounds);
    chip.play_song(Cue { song: 1, ..Cue::default() });
    report_chip("Updraft's flying song", chip);
    report_chip("six busy voices, one of each wave", busy([Pulse, Triangle, Saw, Drawn, Noise, Ted], 69));
    report_chip("six busy voices of the highest noise", busy([Noise; VOICES], 120));

    let (mut encoder, mut chip) = (Encoder::new(44_100, true), Chip::default());
    (0..44_100).for_each(|index: i32| encoder.push([(index * 331) as i16, (index * 173) as i16]));
    let recording = Arc::new(encoder.finish().expect("it has samples"));
    (0..2).for_each(|_| _ = chip.play_recording(&recording, Play { looping: true, ..Play::default() }));
    report_chip("two stereo recordings", chip);

    let mut queue = SoundQueue::new(48_000, true);
    report("drift correction", || {
        queue.push(&[[1000, -1000]; SAMPLES_PER_FRAME], 1.0);
        (0..SAMPLES_PER_FRAME).for_each(|_| _ = black_box(queue.pull()));
    });
}
