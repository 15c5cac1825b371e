//! When to update: exactly 60 times a second, whatever the monitor does.
//!
//! Update `n` is due at `n / 60` seconds, worked out afresh each time, so no rounding builds up.

use std::time::Duration;

use crate::limits::FRAMES_PER_SECOND;

const NANOS_PER_SECOND: u128 = 1_000_000_000;
const RATE: u128 = FRAMES_PER_SECOND as u128;

/// Enough to keep full speed behind a 24 Hz monitor or a hiccup. Time lost beyond that is let go: catching up on
/// a long stall would make the game lurch, and on a slow computer would never end.
const MOST_AT_ONCE: u128 = 4;

/// Times are measured from any one moment, such as the start of the program.
#[derive(Default)]
pub struct Pacer {
    /// The number of the first update that has not been run or let go.
    next: u128,
}

impl Pacer {
    /// How many updates to run now.
    pub fn updates_due(&mut self, now: Duration) -> usize {
        let next = now.as_nanos() * RATE / NANOS_PER_SECOND + 1;
        let due = next.saturating_sub(self.next);
        self.next += due;
        due.min(MOST_AT_ONCE) as usize
    }

    /// When to wake up.
    pub fn next_update(&self) -> Duration {
        Duration::from_nanos_u128((self.next * NANOS_PER_SECOND).div_ceil(RATE))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_hour_has_216000_updates_on_any_monitor() {
        for hertz in [24.0, 30.0, 50.0, 59.94, 60.0, 75.0, 144.0, 240.0] {
            let mut pacer = Pacer::default();
            let refreshes = (0..).map(|count| f64::from(count) / hertz).take_while(|&seconds| seconds < 3599.99);
            let wakes = refreshes.chain([3599.99]).map(Duration::from_secs_f64);
            assert_eq!(wakes.map(|now| pacer.updates_due(now)).sum::<usize>(), 216_000, "at {hertz} Hz");
        }
    }

    #[test]
    fn sleeping_until_the_next_update_gives_exactly_one_even_when_late() {
        let mut pacer = Pacer::default();
        for count in 0..100_000 {
            let due = pacer.next_update();
            assert!(count == 0 || pacer.updates_due(due - Duration::from_nanos(1)) == 0);
            assert_eq!(pacer.updates_due(due + Duration::from_millis(count % 16)), 1);
        }
    }

    #[test]
    fn a_long_stall_is_let_go() {
        let mut pacer = Pacer::default();
        pacer.updates_due(Duration::ZERO);
        assert_eq!(pacer.updates_due(Duration::from_secs(3600)), 4);
        assert_eq!(pacer.next_update(), Duration::from_nanos(3_600_016_666_667));
        assert_eq!(pacer.updates_due(pacer.next_update()), 1);
    }

    #[test]
    fn a_computer_that_is_too_slow_does_not_spiral() {
        let (mut pacer, mut now) = (Pacer::default(), Duration::ZERO);
        for _ in 0..1000 {
            let work = Duration::from_millis(40) * pacer.updates_due(now) as u32;
            assert!(work <= Duration::from_millis(160));
            now = (now + work).max(pacer.next_update());
        }
    }
}
