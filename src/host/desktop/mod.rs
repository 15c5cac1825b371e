//! The desktop host: a window, a keyboard, a mouse and gamepads, with the shell stepped 60 times a second.

mod clipboard;
mod events;
mod gamepads;
mod keyboard;
mod pacing;
mod presenter;
mod scaler;
mod screen;
mod speaker;

use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::event::{self as input, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

pub use self::clipboard::clipboard;
use self::events::{Event, Events, Switch};
use self::gamepads::Gamepads;
use self::keyboard::Keyboard;
use self::pacing::Pacer;
use self::screen::Screen;
use self::speaker::Speaker;
use super::session::Session;
use super::{carts, replays, terminal};
use crate::cart::{CartError, Result};
use crate::console::MouseButton;
use crate::editor::kit::SCREEN;
use crate::share::collection::INDEX_FILE;

/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_A_NOTCH: f64 = 48.0;

/// Over a game, the pointer hides after resting for this long.
const POINTER_REST: Duration = Duration::from_secs(2);

/// A connection to the display, on which a window can be opened.
pub struct Desktop(EventLoop<()>);

impl Desktop {
    pub fn connect() -> Result<Desktop> {
        EventLoop::new().map(Desktop).map_err(|error| {
            // winit starts its message with a place in its own source.
            let error = error.to_string();
            let reason = error.split_once(": ").map_or(&*error, |(_, reason)| reason).trim_end_matches('.');
            CartError::new(format!(
                "there is no display to open a window on ({reason}).\n\
                 To run a cart without one, use: railcart run CART --headless"
            ))
        })
    }

    /// Returns when the window is closed or the session is over.
    pub fn run(self, session: &mut Session) -> Result<()> {
        let gamepads = Gamepads::new().map_err(|error| terminal::err(format_args!("warning: no gamepads: {error}")));
        let mut app = App {
            speaker: Speaker::open(session.shell.settings().drift_correction),
            session,
            screen: None,
            events: Events::default(),
            keyboard: Keyboard::default(),
            gamepads: gamepads.ok(),
            focused: true,
            pacer: Pacer::default(),
            started: Instant::now(),
            pointer_moved: Instant::now(),
            pointer_is_on_picture: false,
            failure: None,
        };
        self.0.run_app(&mut app).map_err(CartError::new)?;
        app.failure.map_or(Ok(()), Err)
    }
}

struct App<'a> {
    session: &'a mut Session,
    screen: Option<Screen>,
    speaker: Speaker,
    events: Events,
    keyboard: Keyboard,
    gamepads: Option<Gamepads>,
    focused: bool,
    pacer: Pacer,
    started: Instant,
    pointer_moved: Instant,
    pointer_is_on_picture: bool,
    failure: Option<CartError>,
}

impl App<'_> {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: impl std::fmt::Display) {
        self.failure = Some(CartError::new(format!("the window cannot be shown: {error}")));
        event_loop.exit();
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() {
            match Screen::open(event_loop, self.session.shell.settings().full_screen) {
                Ok(screen) => (self.screen, self.started) = (Some(screen), Instant::now()),
                Err(error) => self.fail(event_loop, error),
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = &mut self.screen else { return };
        match event {
            WindowEvent::CloseRequested if !self.session.shell.may_quit() => {}
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                if let Err(error) = screen.present() {
                    self.fail(event_loop, error);
                }
            }
            WindowEvent::Resized(_) => screen.resized(&mut self.session.shell),
            WindowEvent::Occluded(hidden) => screen.set_hidden(hidden),
            WindowEvent::Focused(true) => self.focused = true,
            WindowEvent::Focused(false) => {
                self.focused = false;
                self.keyboard = Keyboard::default();
                self.events.lose_focus();
            }
            // Keys that were already down when the focus came, such as Alt and Tab, were not meant for us.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                self.keyboard.handle(&event, &mut self.events)
            }
            WindowEvent::Ime(input::Ime::Commit(text)) => self.events.push(Event::Typed(text)),
            WindowEvent::CursorMoved { position, .. } => {
                let (x, y) = screen.viewport().screen_position(position.x, position.y);
                self.events.push(Event::MouseAt(x, y));
                self.pointer_moved = Instant::now();
                self.pointer_is_on_picture = SCREEN.contains(x, y);
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let button = match button {
                    input::MouseButton::Left => MouseButton::Left,
                    input::MouseButton::Right => MouseButton::Right,
                    input::MouseButton::Middle => MouseButton::Middle,
                    _ => return,
                };
                self.events.push(Event::Switch(Switch::Mouse(button), state.is_pressed()));
            }
            WindowEvent::MouseWheel { delta, .. } => self.events.push(Event::Wheel(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches.into(),
                MouseScrollDelta::PixelDelta(distance) => distance.y / PIXELS_A_NOTCH,
            })),
            WindowEvent::DroppedFile(path) if replays::is_replay(&path) => match replays::read(&path) {
                Ok(script) => self.session.shell.play_on_this_cart(script),
                Err(error) => self.session.shell.notify(error.to_string()),
            },
            WindowEvent::DroppedFile(path) if self.session.shell.drop_on_editors(&path) => {}
            WindowEvent::DroppedFile(path) if path.join(INDEX_FILE).is_file() && !carts::is_cart(&path) => {
                self.session.shell.add_collection(&path.to_string_lossy());
            }
            WindowEvent::DroppedFile(path) => match carts::open(&path) {
                Ok(opened) => {
                    terminal::warn(&opened.notes);
                    self.session.shell.play(Arc::new(opened.cart), opened.origin);
                }
                Err(error) => self.session.shell.refuse(error),
            },
            _ => {}
        }
    }

    /// Updates go by the clock and not by redraws, so the monitor's rate does not matter.
    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(screen) = self.screen.as_mut().filter(|_| !event_loop.exiting()) else { return };
        let due = self.pacer.updates_due(self.started.elapsed());
        let mut is_still = true;
        self.speaker.take_trouble().into_iter().for_each(|trouble| self.session.shell.notify(trouble));
        for _ in 0..due {
            if let Some(gamepads) = &mut self.gamepads {
                gamepads.poll(&mut self.events, self.focused);
            }
            self.events.keeps_order = self.session.shell.is_editing();
            if !self.session.step(self.events.next_update()) {
                return event_loop.exit();
            }
            self.speaker.play(self.session.shell.samples(), self.session.shell.settings().gain());
            is_still &= self.session.shell.is_still();
        }
        if due > 0 {
            let shell = &self.session.shell;
            // The editors draw a pointer of their own, but only over their picture.
            let pointer_hidden = match shell.machine() {
                Some(_) => self.pointer_moved.elapsed() > POINTER_REST,
                None => shell.is_editing() && self.pointer_is_on_picture,
            };
            screen.show(shell, !pointer_hidden, is_still);
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.started + self.pacer.next_update()));
    }

    /// On macOS, Cmd+Q ends the program from here without `run` ever returning.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.session.close();
        self.screen = None;
    }
}
