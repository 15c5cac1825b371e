//! From the chip to the player: the shell, the queue for the device, and `--record`.

use railcart::host::sound_queue::SoundQueue;
use railcart::sound::{SILENCE, Samples};

use crate::running::boot;
use crate::sitting::Sitting;
use crate::sound_api::hear;
use crate::sound_signal::{cents_off, hertz, largest_step, left, peak};
use crate::workspace::Workspace;

/// The device takes this many samples at a time, and holds twice as many.
const PERIOD: usize = 256;

/// Gives the gaps, and the longest delay in milliseconds from the start of a frame to its sound leaving the device.
/// A frame takes up to 6 ms to compute. Nothing runs in the frames of `stall`, and the last four are then made up.
fn simulate(device_speed: f64, seconds: usize, stall: std::ops::Range<usize>) -> (usize, f64) {
    let (mut queue, mut periods, mut longest) = (SoundQueue::new(48_000, true), 0, 0.0f64);
    let (mut beep, mut beeped_at): (Samples, Option<f64>) = (SILENCE, None);
    beep[..8].fill([30_000; 2]);
    for frame in (0..seconds * 60).filter(|frame| !stall.contains(&(frame + 4)) || !stall.contains(frame)) {
        let start = if stall.contains(&frame) && frame + 4 >= stall.end { stall.end } else { frame } as f64 / 60.0;
        let arrival = start + (frame * 7919 % 61) as f64 * 1e-4;
        let time_of = |sample: usize| sample as f64 / (48_000.0 * device_speed);
        while time_of(periods * PERIOD) < arrival {
            for index in 0..PERIOD {
                if queue.pull()[0] > 0.5
                    && let Some(asked) = beeped_at.take()
                {
                    longest = longest.max(time_of((periods + 2) * PERIOD + index) - asked);
                }
            }
            periods += 1;
        }
        let beeps = frame % 7 == 0 && frame >= stall.end + 70;
        assert!(!beeps || beeped_at.replace(start).is_none(), "a beep was lost");
        queue.push(if beeps { &beep } else { &SILENCE }, 1.0);
    }
    (queue.gaps(), longest * 1000.0)
}

#[test]
fn a_device_that_runs_fast_has_no_gap_and_little_delay_for_ten_minutes() {
    let (gaps, delay) = simulate(1.001, 600, 0..0);
    println!("{delay:.1} ms");
    assert!(gaps == 0 && (10.0..50.0).contains(&delay), "{gaps} gaps, {delay} ms");
}

#[test]
fn a_device_that_runs_slow_has_no_gap_and_little_delay_for_ten_minutes() {
    let (gaps, delay) = simulate(0.999, 600, 0..0);
    println!("{delay:.1} ms");
    assert!(gaps == 0 && (10.0..50.0).contains(&delay), "{gaps} gaps, {delay} ms");
}

#[test]
fn a_stall_leaves_no_lasting_delay() {
    let (gaps, delay) = simulate(1.0, 10, 100..160);
    assert!(gaps <= 2 && (10.0..50.0).contains(&delay), "{gaps} gaps, {delay} ms");
}

/// A cart that holds a pure A.
fn humming(source: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("hum/sound/effects.txt", "effect 0\nwave sine\npitch A3\nendless on\n");
    workspace.write("hum/main.lua", format!("sfx(0) {source}"));
    workspace
}

#[test]
fn the_queue_passes_on_exact_samples_or_resamples_them_in_tune() {
    let samples = hear(&mut boot(humming("").cart("hum")), 20);
    let through = |mut queue: SoundQueue, count: usize| -> Vec<f64> {
        samples.as_chunks::<800>().0.iter().for_each(|frame| queue.push(frame, 1.0));
        (0..count).map(|_| f64::from(queue.pull()[0])).collect()
    };
    let exact = through(SoundQueue::new(48_000, false), 17_140);
    assert!(exact[1140..] == left(&samples));
    let slower = through(SoundQueue::new(44_100, true), 14_000);
    assert!(cents_off(&slower[2000..], 220.0 * 48_000.0 / 44_100.0).abs() < 1.0);
}

fn overhear(sitting: &mut Sitting, steps: usize) -> Vec<f64> {
    (0..steps).flat_map(|_| left(sitting.wait(1).shell.samples())).collect()
}

#[test]
fn a_slow_cart_sounds_unbroken_and_in_tune() {
    let workspace = humming("function _update() if frame() % 9 > 2 then for _ = 1, 5000000 do end end end");
    let mut sitting = Sitting::playing(&workspace, "hum");
    let signal = overhear(&mut sitting, 30);
    assert!(sitting.shell.machine().unwrap().frames() < 22);
    assert!(signal.chunks(400).all(|chunk| peak(chunk) > 0.1) && largest_step(&signal) < 0.01);
    assert!(cents_off(&signal[2400..9600], hertz(57.0)).abs() < 2.0);
}

#[test]
fn pausing_falls_silent_without_a_click_and_the_menu_sets_the_volume() {
    let workspace = humming("");
    let mut sitting = Sitting::playing(&workspace, "hum");
    let mut signal = overhear(&mut sitting, 5);
    let mut enter = railcart::shell::Devices::default();
    enter.input.keys.set(railcart::console::Key::Enter, true);
    sitting.step(&enter);
    signal.extend(left(sitting.shell.samples()));
    assert!(largest_step(&signal) < 0.01 && peak(&overhear(&mut sitting, 2)) == 0.0);

    sitting.keys("down down down down left left left left left left right").looks_like("volume");
    assert!(peak(&overhear(&mut sitting, 2)) > 0.05, "a note shows how loud it is");
    assert_eq!(sitting.shell.settings().gain(), 0.25);
    assert_eq!(sitting.keys("down enter").shell.settings().gain(), 0.0);
    let kept = Sitting::boot(&workspace).shell.settings().clone();
    assert_eq!((kept.volume, kept.muted), (5, true));
}

#[test]
fn the_boot_screen_has_a_jingle_that_dies_away() {
    let workspace = Workspace::new();
    let signal = overhear(&mut Sitting::boot(&workspace), 200);
    assert!(peak(&signal) > 0.1 && peak(&signal[150_000..]) == 0.0);
}

#[test]
fn record_writes_the_chips_samples() {
    let workspace = humming("");
    let arguments = ["run", "hum", "--headless", "--frames", "9", "--record", "out.wav"];
    workspace.succeed(&arguments);
    let written = hound::WavReader::open(workspace.path("out.wav")).unwrap();
    assert_eq!((written.spec().channels, written.spec().sample_rate), (2, 48_000));
    let written: Vec<i16> = written.into_samples().map(Result::unwrap).collect();
    assert!(written == hear(&mut boot(workspace.cart("hum")), 9).as_flattened());
    workspace.fail(&arguments, "out.wav: it already exists");
}
