//! The wasm module's whole surface. `bios/web/player.js` is the other side.
//!
//! The page copies bytes to where [`letterbox`] says, then calls [`insert`] for a cart or [`ask`] for a request in JSON.
//! Both answer in JSON. Only the picture and the samples are read straight from memory. The module imports nothing.

mod player;
mod requests;

use std::cell::RefCell;
use std::sync::Arc;

use serde_json::{Value, json};

use self::player::Player;
use crate::cart::file;

#[derive(Default)]
struct Module {
    letterbox: Vec<u8>,
    answer: Vec<u8>,
    player: Option<Player>,
}

thread_local! {
    static MODULE: RefCell<Module> = RefCell::default();
}

impl Module {
    /// Gives where the answer is: its length as a little-endian `u32`, and then its text.
    fn answer(&mut self, outcome: Result<Value, String>) -> *const u8 {
        let text =
            outcome.map_or_else(|cause| json!({ "refusal": cause }), |value| json!({ "value": value })).to_string();
        self.answer = [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
        self.answer.as_ptr()
    }
}

// SAFETY, for each `no_mangle` here: nothing else in the module has these names.

#[unsafe(no_mangle)]
extern "C" fn letterbox(bytes: usize) -> *mut u8 {
    MODULE.with_borrow_mut(|module| {
        module.letterbox = vec![0; bytes];
        module.letterbox.as_mut_ptr()
    })
}

/// Opens the cart file in the letterbox, and describes it.
#[unsafe(no_mangle)]
extern "C" fn insert() -> *const u8 {
    MODULE.with_borrow_mut(|module| {
        let cart = file::open(Arc::new(std::mem::take(&mut module.letterbox))).map_err(|error| error.to_string());
        let outcome = cart.map(|cart| json!(module.player.insert(Player::new(cart)).cart().about));
        module.answer(outcome)
    })
}

#[unsafe(no_mangle)]
extern "C" fn ask() -> *const u8 {
    MODULE.with_borrow_mut(|module| {
        let outcome = match (serde_json::from_slice(&module.letterbox), &mut module.player) {
            (Ok(request), Some(player)) => requests::serve(player, request),
            (Err(error), _) => Err(error.to_string()),
            (_, None) => Err("there is no cart".to_owned()),
        };
        module.answer(outcome)
    })
}

/// 320x200 pixels of red, green, blue and alpha.
#[unsafe(no_mangle)]
extern "C" fn picture() -> *const [u8; 4] {
    MODULE.with_borrow_mut(|module| module.player.as_mut().map_or(std::ptr::null(), |player| player.paint().as_ptr()))
}

/// The last step's 800 pairs of samples.
#[unsafe(no_mangle)]
extern "C" fn samples() -> *const [i16; 2] {
    MODULE.with_borrow(|module| module.player.as_ref().map_or(std::ptr::null(), |player| player.samples().as_ptr()))
}
