//! What the player has chosen, and the text of `settings.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::devices::{Devices, Pad};
use crate::cart::{CartError, Result, text};
use crate::console::{Button, Input, Key};

const FORMAT_VERSION: u16 = 1;
const RECENT_CARTS: usize = 12;
const BUTTONS: usize = Button::ALL.len();

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub full_screen: bool,
    /// Up to [`Settings::LOUDEST`].
    pub volume: u8,
    pub muted: bool,
    /// Whether sound is resampled to keep pace with the device.
    pub drift_correction: bool,
    pub bindings: Bindings,
    /// Carts played from outside the shelf, newest first.
    pub recent: Vec<PathBuf>,
}

impl Default for Settings {
    fn default() -> Settings {
        let (full_screen, muted, bindings, recent) = Default::default();
        Settings { full_screen, volume: Settings::LOUDEST, muted, drift_correction: true, bindings, recent }
    }
}

/// A change of volume.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Up,
    Down,
    /// Down, and from the quietest back to the loudest, for a player with one button.
    Round,
    To(u8),
}

/// What stands for each [`Button`], in the order of their numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bindings {
    /// For players 1 and 2.
    pub keys: [[Key; BUTTONS]; 2],
    /// For every gamepad.
    pub gamepad: [Pad; BUTTONS],
}

impl Default for Bindings {
    fn default() -> Bindings {
        Bindings {
            keys: [
                [Key::Left, Key::Right, Key::Up, Key::Down, Key::Z, Key::X, Key::A, Key::S],
                [Key::J, Key::L, Key::I, Key::K, Key::N, Key::M, Key::U, Key::O],
            ],
            gamepad: [Pad::Left, Pad::Right, Pad::Up, Pad::Down, Pad::South, Pad::East, Pad::West, Pad::North],
        }
    }
}

impl Bindings {
    /// The input as a cart sees it.
    pub fn apply(&self, devices: &Devices) -> Input {
        let mut input = devices.input.clone();
        for (player, gamepad) in devices.gamepads.iter().enumerate() {
            for (index, &button) in Button::ALL.iter().enumerate() {
                let by_key = self.keys.get(player).is_some_and(|keys| input.keys.contains(keys[index]));
                if by_key || gamepad.contains(self.gamepad[index]) {
                    input.set_button(button, player, true);
                }
            }
        }
        input
    }

    pub fn bind_key(&mut self, player: usize, button: Button, key: Key) {
        bind(self.keys.as_flattened_mut(), player * BUTTONS + button as usize, key);
    }

    pub fn bind_pad(&mut self, button: Button, pad: Pad) {
        bind(&mut self.gamepad, button as usize, pad);
    }
}

/// A button that had the new control takes the old one, so none is left without.
fn bind<T: PartialEq>(controls: &mut [T], index: usize, control: T) {
    match controls.iter().position(|other| *other == control) {
        Some(other) => controls.swap(index, other),
        None => controls[index] = control,
    }
}

/// Control names by button name. The spans give errors their lines.
type Table = BTreeMap<String, Spanned<String>>;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Stored {
    format: u16,
    full_screen: bool,
    volume: Option<u8>,
    muted: bool,
    drift_correction: Option<bool>,
    recent: Vec<PathBuf>,
    player1: Table,
    player2: Table,
    gamepad: Table,
}

impl Settings {
    pub const LOUDEST: u8 = 10;

    /// What samples are multiplied by. Squaring makes the steps sound even.
    pub fn gain(&self) -> f32 {
        if self.muted { 0.0 } else { (f32::from(self.volume) / f32::from(Settings::LOUDEST)).powi(2) }
    }

    pub fn turn_volume(&mut self, turn: Turn) {
        self.muted = false;
        self.volume = match turn {
            Turn::Up => (self.volume + 1).min(Settings::LOUDEST),
            Turn::Down => self.volume.saturating_sub(1),
            Turn::Round => self.volume.checked_sub(1).unwrap_or(Settings::LOUDEST),
            Turn::To(level) => level,
        };
    }

    /// Remembers a cart for the shelf.
    pub fn add_recent(&mut self, path: &Path) {
        // TOML can hold only Unicode.
        if path.to_str().is_some() && !self.recent.iter().any(|known| known == path) {
            self.recent.insert(0, path.to_owned());
            self.recent.truncate(RECENT_CARTS);
        }
    }

    pub fn to_toml(&self) -> Result<String> {
        let [player1, player2] = self.bindings.keys.map(|keys| write_table(keys.map(Key::name)));
        let gamepad = write_table(self.bindings.gamepad.map(Pad::name));
        let (full_screen, recent) = (self.full_screen, self.recent.clone());
        let (volume, muted, drift_correction) = (Some(self.volume), self.muted, Some(self.drift_correction));
        let stored = Stored {
            format: FORMAT_VERSION,
            full_screen,
            volume,
            muted,
            drift_correction,
            recent,
            player1,
            player2,
            gamepad,
        };
        toml::to_string_pretty(&stored).map_err(CartError::new)
    }

    pub fn from_toml(text: &str) -> Result<Settings> {
        text::check_toml_format(text, FORMAT_VERSION)?;
        let stored: Stored = toml::from_str(text).map_err(|error| CartError::from_toml(&error, text))?;
        let mut bindings = Bindings::default();
        read_table(text, &stored.player1, &mut bindings.keys[0], Key::from_name)?;
        read_table(text, &stored.player2, &mut bindings.keys[1], Key::from_name)?;
        read_table(text, &stored.gamepad, &mut bindings.gamepad, Pad::from_name)?;
        let Stored { full_screen, muted, recent, .. } = stored;
        let volume = stored.volume.unwrap_or(u8::MAX).min(Settings::LOUDEST);
        Ok(Settings {
            full_screen,
            volume,
            muted,
            drift_correction: stored.drift_correction.unwrap_or(true),
            bindings,
            recent,
        })
    }
}

fn write_table(names: [&str; BUTTONS]) -> Table {
    let entry = |(button, name): (&Button, &str)| (button.name().to_owned(), Spanned::new(0..0, name.to_owned()));
    Button::ALL.iter().zip(names).map(entry).collect()
}

fn read_table<'a, T>(
    text: &str,
    table: &'a Table,
    controls: &mut [T],
    from_name: fn(&'a str) -> Option<T>,
) -> Result<()> {
    for (button, name) in table {
        let unknown = |cause| CartError::new(cause).at_line(text::line_at(text, name.span().start));
        let button = Button::from_name(button).ok_or_else(|| unknown(format!("there is no button {button:?}")))?;
        let control = from_name(name.get_ref());
        controls[button as usize] = control.ok_or_else(|| unknown(format!("{:?} is not a control", name.get_ref())))?;
    }
    Ok(())
}
