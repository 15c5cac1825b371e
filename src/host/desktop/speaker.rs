//! The sound device, through rodio. A thread of its own opens it, and opens it again whenever it is lost, so the game
//! never waits for it.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use rodio::cpal::{self, BufferSize, ErrorKind};
use rodio::{ChannelCount, DeviceSinkBuilder, DeviceSinkError, MixerDeviceSink, SampleRate, Source};

use crate::host::sound_queue::SoundQueue;
use crate::sound::{SAMPLE_RATE, Samples};

const STEREO: ChannelCount = NonZero::new(2).unwrap();
const CHIP_RATE: SampleRate = NonZero::new(SAMPLE_RATE as u32).unwrap();
/// The device holds two of these: 11 ms.
const PERIOD: u32 = 256;
const RETRY: Duration = Duration::from_secs(1);

/// `None` while there is no device.
type Shared = Arc<Mutex<Option<SoundQueue>>>;

fn lock(queue: &Shared) -> MutexGuard<'_, Option<SoundQueue>> {
    queue.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Speaker {
    queue: Shared,
    troubles: Receiver<String>,
    /// Dropping this ends the thread.
    _is_wanted: Sender<()>,
}

impl Speaker {
    pub fn open(corrects_drift: bool) -> Speaker {
        let (queue, (report, troubles), (_is_wanted, wanted)) = (Shared::default(), mpsc::channel(), mpsc::channel());
        let shared = queue.clone();
        thread::spawn(move || keep_open(&shared, corrects_drift, &report, &wanted));
        Speaker { queue, troubles, _is_wanted }
    }

    pub fn play(&self, samples: &Samples, volume: f32) {
        lock(&self.queue).iter_mut().for_each(|queue| queue.push(samples, volume));
    }

    /// Why there is no sound. It is given once for each time that the sound goes.
    pub fn take_trouble(&self) -> Option<String> {
        self.troubles.try_recv().ok()
    }
}

fn keep_open(queue: &Shared, corrects_drift: bool, report: &Sender<String>, wanted: &Receiver<()>) {
    let wait = || wanted.recv_timeout(RETRY) == Err(RecvTimeoutError::Timeout);
    let mut has_told = false;
    loop {
        // ALSA would print several lines for each try.
        #[cfg(target_os = "linux")]
        let _complaints = alsa::Output::local_error_handler();
        let is_lost = Arc::new(AtomicBool::new(false));
        let trouble = match connect(&is_lost) {
            Ok(mut sink) => {
                let rate = sink.config().sample_rate();
                *lock(queue) = Some(SoundQueue::new(rate.get(), corrects_drift));
                sink.log_on_drop(false);
                sink.mixer().add(Feed {
                    queue: queue.clone(),
                    rate,
                    ready: [[0.0; 2]; Feed::BATCH],
                    taken: usize::MAX,
                });
                // A device that fails as soon as it is opened has not come back.
                while wait() && !is_lost.load(Ordering::Relaxed) {
                    has_told = false;
                }
                *lock(queue) = None;
                "The sound device was lost"
            }
            Err(_) => "There is no sound device",
        };
        if !std::mem::replace(&mut has_told, true) {
            report.send(format!("{trouble}. Sound will start when there is one.")).ok();
        }
        if !wait() {
            return;
        }
    }
}

/// Asks for the chip's own format and a small buffer, and then for less and less of that.
fn connect(is_lost: &Arc<AtomicBool>) -> Result<MixerDeviceSink, DeviceSinkError> {
    let is_lost = is_lost.clone();
    let on_error = move |error: cpal::Error| {
        if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied) {
            is_lost.store(true, Ordering::Relaxed);
            // A lost device reports it over and over.
            thread::sleep(Duration::from_millis(20));
        }
    };
    let device = || Ok(DeviceSinkBuilder::from_default_device()?.with_error_callback(on_error.clone()));
    let small = || Ok(device()?.with_buffer_size(BufferSize::Fixed(PERIOD)));
    (small()?.with_channels(STEREO).with_sample_rate(CHIP_RATE).open_stream())
        .or_else(|_| small()?.open_stream())
        .or_else(|_| device()?.with_buffer_size(BufferSize::Default).open_sink_or_fallback())
}

/// Takes from the queue a few samples at a time, so that it is locked seldom and briefly.
struct Feed {
    queue: Shared,
    rate: SampleRate,
    ready: [[f32; 2]; Feed::BATCH],
    taken: usize,
}

impl Feed {
    const BATCH: usize = 32;
}

impl Iterator for Feed {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.taken >= 2 * Feed::BATCH {
            let mut queue = lock(&self.queue);
            self.ready.fill_with(|| queue.as_mut().map_or([0.0; 2], SoundQueue::pull));
            self.taken = 0;
        }
        self.taken += 1;
        Some(self.ready.as_flattened()[self.taken - 1])
    }
}

impl Source for Feed {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        STEREO
    }

    fn sample_rate(&self) -> SampleRate {
        self.rate
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
