//! What the page may ask of the player.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::Deserialize;
use serde_json::{Value, json};

use super::player::Player;
use crate::cart::text;
use crate::console::{Boot, Button, Key, MouseButton, Script};
use crate::host::desktop::events::{Event, Switch};
use crate::limits::PLAYERS;
use crate::shell::{Pad, Settings};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// The text that an earlier step gave to keep.
    Settings(String),
    /// With the saved data, in base 64.
    Start(u32, String),
    /// Plays a replay or an input script.
    Watch(String),
    /// The run so far, as a replay.
    Replay,
    Step,
    /// How many are complete.
    Frames,
    Stats,
    Key(String, bool),
    /// Whether the cart reads a key that the browser has a use for.
    Claims(String),
    Typed(String),
    Pad(usize, String, bool),
    /// One of player 1's buttons, whatever it is bound to.
    Button(String, bool),
    MouseAt(i32, i32),
    Mouse(String, bool),
    Wheel(f64),
    LoseFocus,
    Pause,
    Rewind(bool),
    Mute,
    FullScreen(bool),
}

pub fn serve(player: &mut Player, request: Request) -> Result<Value, String> {
    let mut switch = |switch: Option<Switch>, down| {
        player.events.push(Event::Switch(switch?, down));
        Some(())
    };
    match request {
        Request::Key(name, down) => return Ok(switch(Key::from_name(name).map(Switch::Key), down).is_some().into()),
        Request::Mouse(name, down) => _ = switch(MouseButton::from_name(name).map(Switch::Mouse), down),
        Request::Pad(seat, name, down) => {
            let pad = Pad::from_name(name).filter(|_| seat < PLAYERS);
            switch(pad.map(|pad| Switch::Pad { player: seat, pad }), down);
        }
        Request::Button(name, down) => {
            let pad = Button::from_name(name).map(|button| player.settings.bindings.gamepad[button as usize]);
            switch(pad.map(|pad| Switch::Pad { player: 0, pad }), down);
        }
        Request::Typed(text) => player.events.push(Event::Typed(text)),
        Request::MouseAt(x, y) => player.events.push(Event::MouseAt(x, y)),
        Request::Wheel(notches) => player.events.push(Event::Wheel(notches)),
        Request::Claims(name) => return Ok(Key::from_name(name).is_some_and(|key| player.claims(key)).into()),
        Request::LoseFocus => {
            player.events.lose_focus();
            player.is_rewind_touched = false;
        }
        Request::Settings(text) => {
            player.settings =
                Settings { full_screen: false, ..Settings::from_toml(&text).map_err(|error| error.to_string())? }
        }
        Request::Start(seed, saved) => {
            let saved_data = BASE64.decode(saved).map_err(|_| "the saved data is damaged")?;
            player.start(Boot { seed: seed.into(), saved_data });
        }
        Request::Watch(text) => {
            let script = text::decode(text.as_bytes()).and_then(|text| Script::parse(&text));
            let script = script.map_err(|error| error.to_string())?;
            let facts = json!({ "frames": script.frames(), "warning": script.warning_for(player.cart()) });
            player.watch(script);
            return Ok(facts);
        }
        Request::Replay => return player.replay().map(Value::from).map_err(str::to_owned),
        Request::Step => return Ok(json!(player.step())),
        Request::Frames => return Ok(player.frames().into()),
        Request::Stats => return Ok(json!(player.stats())),
        Request::Pause => player.toggle_pause(),
        Request::Rewind(down) => player.is_rewind_touched = down,
        Request::Mute => player.change_settings(|settings| settings.muted = !settings.muted),
        Request::FullScreen(is_on) => player.settings.full_screen = is_on,
    }
    Ok(Value::Null)
}
