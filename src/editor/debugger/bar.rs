//! The debugger's top bar: its views, the controls of time, and the ways out.

use super::{Debugger, Pace, Request, SPEEDS, Subject, View};
use crate::console::Stride;
use crate::editor::Document;
use crate::editor::bars::TAB_WIDTH;
use crate::editor::kit::*;

pub const VIEWS: [(View, Command); 5] = [
    (
        View::Game,
        command(
            "debug_game",
            "Game",
            "ctrl+1",
            "The game at its own size. Pause it and click an object to see its values. The eye shows what collides, and \
         where paths lead. The wheel brings out what the bars hide.",
        ),
    ),
    (
        View::Code,
        command(
            "code",
            "Code",
            "ctrl+2",
            "The arrow is at the line that will run next. Click a line's number to set a breakpoint, which stops the game \
         there. Point at a name to see its value.",
        ),
    ),
    (
        View::Values,
        command(
            "debug_values",
            "Values",
            "ctrl+3",
            "Locals, each file's variables, globals and objects. What has just changed is yellow. Click a table to open \
         it, and double-click a value to change it.",
        ),
    ),
    (
        View::Profile,
        command(
            "debug_profile",
            "Profile",
            "ctrl+4",
            "The graph has the cycles of each frame. Click a frame to go to it and see where they went. Own leaves out \
         the functions that a function calls, and Total counts them.",
        ),
    ),
    (
        View::Prompt,
        command(
            "log",
            "Prompt",
            "ctrl+5",
            "Type Lua and press Enter. It sees the variables of the line that the game is stopped at. A statement or a \
         call changes the game, which then cannot go back past it.",
        ),
    ),
];

const PLAY: Command =
    command("play", "Play", "f5", "After going back, it plays what you played until you press a button.");
const PAUSE: Command = command("pause", "Pause", "f5", "");
const BACK: Command = command("debug_frame_back", "Back a frame", "f6", "");
const FORWARD: Command =
    command("debug_frame_on", "Forward a frame", "f7", "Hold a button of the game's to press it in that frame.");
const SPEED: Command = command("", "Slow motion", "f8", "");
const TIME: Command =
    command("", "Drag to go back in time", "", "It holds the last minute, or all since the last change.");
pub const DEBUG: Command = command(
    "debug",
    "Debug",
    "ctrl+shift+d",
    "Opens the game in the debugger, to pause it, step it forward and back, and look inside. After an error, it opens \
     at the line that failed.",
);
pub const BREAKPOINT: Command =
    command("", "Breakpoint", "f9", "Stops the game in the debugger whenever it gets here.");
pub const RUN_AGAIN: Command = command(
    "debug_rerun",
    "Re-run my input",
    "ctrl+shift+r",
    "Starts the cart as it is now, and plays what you played, up to this frame.",
);
const RESTART: Command = command("", "Start the game afresh", "ctrl+r", "");
const EDIT: Command = command("pencil", "Edit", "escape", "Esc in the editors comes back, with your changes.");
const CLOSE: Command = command("close", "Close the debugger", "ctrl+d ctrl+shift+d", "The game plays on.");

const LINE_BACK: Command =
    command("debug_back", "Back a line", "shift+f10", "Goes to the line that ran before this one.");
const OVER: Command =
    command("debug_over", "Run this line", "f10", "Stops at the next line, without going into calls.");
const INTO: Command =
    command("debug_into", "Step into a call", "f11", "Stops at the next line to run, wherever it is.");
const OUT: Command = command("debug_out", "Finish this function", "shift+f11", "Stops in the function that called it.");

impl Debugger {
    pub(super) fn show_bar(&mut self, subject: &mut Subject, document: &Document) {
        let mut bar = TAB_BAR;
        self.ui.fill(bar, SHADOW);
        for (view, command) in VIEWS {
            if self.ui.tab(bar.cut_left(TAB_WIDTH), command, view == self.view) {
                self.view = view;
            }
        }
        bar.cut_left(6);
        let requests = [
            (CLOSE, Request::Close),
            (EDIT, Request::Edit(self.edit_target(subject, document))),
            (RUN_AGAIN, Request::RunInputAgain),
        ];
        for (command, request) in requests {
            if self.ui.tool(bar.cut_right(BUTTON), command, false) {
                self.request = Some(request);
            }
        }
        if self.ui.command(RESTART) {
            self.request = Some(Request::Restart);
        }
        self.show_overlay_menu(bar.cut_right(BUTTON));
        self.show_transport(subject, &mut bar);
        self.show_time(subject, bar.inset(3, 0));
        if self.view != View::Code {
            self.show_line_steps(subject, &mut Rect::default());
        }
    }

    /// A tool whose key repeats.
    fn stepper(&mut self, area: Rect, command: Command) -> bool {
        let is_pressed = if area.is_empty() { self.ui.command(command) } else { self.ui.tool(area, command, false) };
        is_pressed || self.ui.repeating_key(command.key)
    }

    fn show_transport(&mut self, subject: &mut Subject, bar: &mut Rect) {
        if self.stepper(bar.cut_left(BUTTON), BACK) {
            let machine = subject.machine();
            let frames = machine.frames().checked_sub(u64::from(!machine.is_mid_frame() && machine.error().is_none()));
            self.go_back(subject, |probe, timeline| {
                frames.is_some_and(|frames| frames >= timeline.earliest() && probe.seek(timeline, frames))
            });
        }
        let is_running =
            self.pace != Pace::Paused && (self.pace != Pace::Stepping || subject.machine().unfinished_steps() > 0);
        if self.ui.tool(bar.cut_left(BUTTON), if is_running { PAUSE } else { PLAY }, false) {
            if is_running { self.pause(subject) } else { self.pace = Pace::Playing }
        }
        if self.stepper(bar.cut_left(BUTTON), FORWARD) {
            self.stride(subject, Stride::Frame);
        }
        let area = bar.cut_left(25).inset(1, 1);
        let slower =
            i32::from(self.ui.button_with(area, SPEEDS[self.speed].1, SPEED, self.speed > 0)) - self.ui.wheel(area);
        self.speed = (self.speed as i32 + slower).rem_euclid(SPEEDS.len() as i32) as usize;
    }

    /// With no room, only their keys work.
    pub(super) fn show_line_steps(&mut self, subject: &mut Subject, area: &mut Rect) {
        if self.stepper(area.cut_left(BUTTON), LINE_BACK) {
            self.go_back(subject, |probe, timeline| probe.step_back(timeline));
            self.show_line();
        }
        for (command, stride) in [(OVER, Stride::Over), (INTO, Stride::Into), (OUT, Stride::Out)] {
            if self.stepper(area.cut_left(BUTTON), command) {
                self.stride(subject, stride);
            }
        }
    }

    fn show_time(&mut self, subject: &mut Subject, mut area: Rect) {
        let (earliest, latest) = match self.pace {
            Pace::Hurrying(frames) => (0, frames),
            _ => (subject.timeline.earliest(), subject.timeline.latest()),
        };
        let is_lit = self.ui.hint(area, TIME);
        let number = area.cut_right(text_width(&latest.max(1000).to_string()) + 3);
        let (travel, span) = (area.width as u64 - 3, (latest - earliest).max(1));
        self.ui.cursor(area, Cursor::ResizeAcross);
        if let Some(drag) = self.ui.drag(area).filter(|drag| drag.began || drag.at != drag.before) {
            let along = (drag.at.0 - area.x - 1).clamp(0, travel as i32) as u64;
            self.seek(subject, earliest + (along * span + travel / 2) / travel);
        }
        let machine = subject.machine();
        let along = if latest == earliest {
            travel
        } else {
            machine.frames().saturating_sub(earliest).min(span) * travel / span
        };
        let frame = machine.frames() + u64::from(machine.is_mid_frame());
        let knob = if self.failure.is_some() {
            BAD
        } else if is_lit {
            TEXT
        } else {
            ACCENT
        };
        self.ui.paint(|canvas| {
            let track = area.middle(area.width, 3);
            canvas.fill_rect(track, RAISED);
            canvas.fill_rect(Rect { width: along as i32, ..track }, FAINT);
            canvas.rounded(Rect::new(area.x + along as i32, area.y + 2, 3, area.height - 4), knob);
            canvas.right_label(number, &frame.to_string(), SOFT);
        });
    }
}
