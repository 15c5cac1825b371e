//! The shell with no window, driven by input scripts, on a data folder in a workspace.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use railcart::cart::{Cart, CartId, Origin, Result, Saved};
use railcart::console::{LogLine, Playback, Script};
use railcart::host::carts;
use railcart::host::darkroom::Darkroom;
use railcart::host::home::Home;
use railcart::shell::{Devices, Found, Happened, Listing, Pad, Settings, Shell, Storage};

use crate::pictures::assert_rgb_looks_like;
use crate::workspace::Workspace;

/// The real data folder without the bundled carts, so that a new sample does not change every picture.
struct OwnCarts(Home);

impl Storage for OwnCarts {
    fn list_carts(&self, recent: &[PathBuf]) -> Vec<Listing> {
        self.0.list_carts(recent).into_iter().filter(|listing| matches!(listing.origin, Origin::Local(_))).collect()
    }

    fn read_cart(&self, origin: &Origin, notes: &mut Vec<String>) -> Result<Cart> {
        self.0.read_cart(origin, notes)
    }

    fn read_saved(&self, id: Option<CartId>, origin: &Origin) -> Result<Found> {
        self.0.read_saved(id, origin)
    }

    fn write_saved(&self, id: Option<CartId>, origin: &Origin, saved: &Saved) -> Result<()> {
        self.0.write_saved(id, origin, saved)
    }

    fn read_settings(&self) -> Result<Settings> {
        self.0.read_settings()
    }

    fn write_settings(&self, settings: &Settings) -> Result<()> {
        self.0.write_settings(settings)
    }
}

pub struct Sitting {
    pub shell: Shell,
    pub has_quit: bool,
}

impl Sitting {
    pub fn boot(workspace: &Workspace) -> Sitting {
        let storage = OwnCarts(Home(workspace.path("home")));
        Sitting {
            shell: Shell::new(Box::new(storage), crate::editing::desk_in(workspace), Box::new(|| 0)),
            has_quit: false,
        }
    }

    pub fn at_shelf(workspace: &Workspace) -> Sitting {
        let mut sitting = Sitting::boot(workspace);
        sitting.keys("space");
        sitting
    }

    /// As `railcart CART` starts.
    pub fn playing(workspace: &Workspace, cart: &str) -> Sitting {
        let (mut sitting, opened) = (Sitting::boot(workspace), carts::open(&workspace.path(cart)).unwrap());
        sitting.shell.play(Arc::new(opened.cart), opened.origin);
        sitting
    }

    pub fn step(&mut self, devices: &Devices) {
        self.has_quit |= matches!(self.shell.step(devices), Happened::Quit);
    }

    pub fn wait(&mut self, steps: usize) -> &mut Sitting {
        (0..steps).for_each(|_| self.step(&Devices::default()));
        self
    }

    /// Steps until threads have done something.
    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&mut Sitting) -> bool) -> &mut Sitting {
        let start = Instant::now();
        while !is_done(self.wait(1)) {
            assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
            std::thread::sleep(Duration::from_millis(2));
        }
        self
    }

    /// Plays a script and one step more, in which its last press is let go.
    pub fn script(&mut self, text: &str) -> &mut Sitting {
        let script = Script::parse(text).unwrap();
        let (frames, mut playback) = (script.frames(), Playback::new(script));
        (0..=frames).for_each(|_| self.step(&Devices::scripted(&mut playback)));
        self
    }

    /// Taps keys one after another, such as "down down ctrl+r".
    pub fn keys(&mut self, keys: &str) -> &mut Sitting {
        keys.split(' ').fold(self, |sitting, key| sitting.script(&format!("0 key {key}")))
    }

    pub fn click(&mut self, x: i32, y: i32) -> &mut Sitting {
        self.script(&format!("0 mouse {x} {y}\n1 click"))
    }

    /// Taps buttons on one player's gamepad, one after another.
    pub fn pads(&mut self, player: usize, pads: &[Pad]) -> &mut Sitting {
        for &pad in pads {
            let mut devices = Devices::default();
            devices.gamepads[player].set(pad, true);
            self.step(&devices);
            self.wait(1);
        }
        self
    }

    /// Waits for all that has been captured to be written.
    pub fn save_captures(&mut self, workspace: &Workspace) -> &mut Sitting {
        Darkroom::new(Home(workspace.path("home")).captures_folder()).finish(&mut self.shell);
        self
    }

    /// What the cart has traced and the shell has said since the last call.
    pub fn log(&mut self) -> Vec<String> {
        self.shell.take_log().into_iter().map(|(LogLine::Trace(text) | LogLine::Notice(text))| text).collect()
    }

    #[track_caller]
    pub fn looks_like(&mut self, name: &str) -> &mut Sitting {
        assert_rgb_looks_like(&format!("shell-{name}"), 320, self.shell.picture().as_flattened());
        self
    }
}
