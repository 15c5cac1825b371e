//! Playing a script: one [`Input`] for each frame, and the snapshots that its rewinds go back to.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::ops::Range;

use super::input::{Button, Gamepad, Input, Pad};
use super::journal::{Cues, Digest, Turn};
use super::machine::{Machine, Snapshot};
use super::script::{Action, Script, Switch};
use crate::limits::{PLAYERS, REWIND_BYTES, described};
use crate::lua::Reserve;

pub struct Playback {
    lines: VecDeque<(u64, Action)>,
    frame: u64,
    held: Input,
    held_pads: [Gamepad; PLAYERS],
    /// For each frame that rewinds, the earlier frame whose starting state it goes back to. A script's rewinds are
    /// known from the outset, so only those states are kept.
    rewinds: HashMap<u64, u64>,
    /// Each with the memory that it did not share with the one before.
    snapshots: BTreeMap<u64, (Snapshot, usize)>,
    /// For each frame that is gone back to, how many times that is still to happen.
    visits: HashMap<u64, usize>,
    /// The marks of the frames still to be checked.
    marks: VecDeque<u8>,
    digest: Digest,
}

impl Playback {
    pub fn new(script: Script) -> Playback {
        let rewinds = plan_rewinds(&script);
        let mut visits = HashMap::new();
        for target in rewinds.values() {
            *visits.entry(*target).or_default() += 1;
        }
        Playback {
            lines: script.lines.into(),
            frame: 0,
            held: Input::default(),
            held_pads: Default::default(),
            rewinds,
            snapshots: BTreeMap::new(),
            visits,
            marks: script.marks.into(),
            digest: Digest::default(),
        }
    }

    /// Whether every line has been played. What is held stays held after that.
    pub fn is_finished(&self) -> bool {
        self.lines.is_empty()
    }

    /// The next frame's input, after rewinding the machine if the script says so.
    pub fn next_frame(&mut self, machine: &mut Machine) -> Input {
        let mut rewound = false;
        if let Some(target) = self.rewinds.remove(&self.frame) {
            let visits = self.visits.entry(target).and_modify(|visits| *visits -= 1).or_default();
            let snapshot =
                if *visits == 0 { self.snapshots.remove(&target) } else { self.snapshots.get(&target).cloned() };
            if let Some((snapshot, _)) = snapshot {
                *machine = snapshot.thaw(None);
                rewound = true;
            }
        }
        if self.visits.contains_key(&self.frame) {
            self.keep(machine);
        }
        let Turn { input, cues } = self.next_turn();
        machine.cue(Cues { rewound: rewound || cues.rewound, ..cues });
        input
    }

    /// A replay may come from a stranger, and ask to go back to any number of frames.
    fn keep(&mut self, machine: &mut Machine) {
        let last = self.snapshots.values().next_back().map(|(last, _)| last);
        let snapshot = machine.freeze(last, &mut Reserve::default());
        let bytes = snapshot.bytes_beyond(last);
        if self.snapshots.values().map(|(_, bytes)| bytes).sum::<usize>() + bytes > REWIND_BYTES {
            machine.interrupt(&format!("the script rewinds to too many frames: {}", described::REWIND_BYTES));
        } else {
            self.snapshots.insert(self.frame, (snapshot, bytes));
        }
    }

    /// Call it after each complete frame. It speaks once, of the first that is not as a replay recorded it.
    pub fn check(&mut self, machine: &Machine) -> Option<String> {
        let mark = self.marks.pop_front()?;
        self.digest = self.digest.then(machine);
        (self.digest.mark() != mark).then(|| {
            self.marks.clear();
            format!("the replay parted from its recording at frame {}", self.frame.saturating_sub(1))
        })
    }

    /// The next frame's input, for when no machine is running.
    pub fn next_input(&mut self) -> Input {
        self.next_turn().input
    }

    /// The same, with the gamepads left apart for the shell and its bindings.
    pub fn next_with_gamepads(&mut self) -> (Input, [Gamepad; PLAYERS]) {
        let (turn, gamepads) = self.next_lines();
        (turn.input, gamepads)
    }

    /// With no shell, a gamepad's first eight places stand for the buttons, as they do until they are remapped.
    fn next_turn(&mut self) -> Turn {
        let (mut turn, gamepads) = self.next_lines();
        for (player, gamepad) in gamepads.into_iter().enumerate() {
            let down = Button::ALL.iter().zip(Pad::ALL).filter(|(_, pad)| gamepad.contains(**pad));
            down.for_each(|(button, _)| turn.input.set_button(*button, player, true));
        }
        turn
    }

    fn next_lines(&mut self) -> (Turn, [Gamepad; PLAYERS]) {
        let mut tapped = [Gamepad::default(); PLAYERS];
        let mut cues = Cues::default();
        let (mut pressed, mut typed, mut wheel) = (Vec::new(), String::new(), 0i32);
        while let Some((_, action)) = self.lines.pop_front_if(|(frame, _)| *frame == self.frame) {
            match action {
                Action::Hold(switches) => set(&mut self.held, &switches, true),
                Action::Release(switches) => set(&mut self.held, &switches, false),
                Action::Press(switches) => pressed.extend(switches),
                Action::Pad(pad, player, Some(down)) => self.held_pads[player].set(pad, down),
                Action::Pad(pad, player, None) => tapped[player].set(pad, true),
                Action::Mouse(x, y) => (self.held.mouse.x, self.held.mouse.y) = (x, y),
                Action::Wheel(notches) => wheel = wheel.saturating_add(notches),
                Action::Type(text) => typed += &text,
                Action::Rewound => cues.rewound = true,
                Action::Cycles(cycles) => cues.cycles = Some(cycles),
                Action::Rewind(_) | Action::Wait => {}
            }
        }
        self.frame += 1;
        let mut input = Input { typed, ..self.held.clone() };
        input.mouse.wheel = wheel;
        set(&mut input, &pressed, true);
        (Turn { input, cues }, std::array::from_fn(|at| Gamepad::together(&[self.held_pads[at], tapped[at]])))
    }
}

fn set(input: &mut Input, switches: &[Switch], down: bool) {
    switches.iter().for_each(|switch| switch.set(input, down));
}

fn plan_rewinds(script: &Script) -> HashMap<u64, u64> {
    let mut rewinds = HashMap::new();
    // The stretches of script frames that have not been undone, and where the one being played began.
    let (mut history, mut since) = (Vec::<Range<u64>>::new(), 0);
    for (frame, action) in &script.lines {
        let Action::Rewind(mut remaining) = *action else { continue };
        history.push(since..*frame);
        since = *frame;
        while remaining > 0
            && let Some(stretch) = history.pop()
        {
            let undone = remaining.min(stretch.end - stretch.start);
            remaining -= undone;
            if undone > 0 {
                rewinds.insert(*frame, stretch.end - undone);
            }
            history.extend(Some(stretch.start..stretch.end - undone).filter(|rest| !rest.is_empty()));
        }
    }
    rewinds
}
