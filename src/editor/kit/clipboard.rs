//! The clipboard. Everything on it is text, so that it passes between carts, windows and chat programs alike.

use std::cell::RefCell;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::ui::Ui;
use crate::cart::{Cart, file};

pub trait Clipboard {
    /// Empty if it holds no text.
    fn get(&self) -> String;
    fn set(&self, text: String);
}

/// For when there is no window.
#[derive(Default)]
pub struct MemoryClipboard(RefCell<String>);

impl Clipboard for MemoryClipboard {
    fn get(&self) -> String {
        self.0.borrow().clone()
    }

    fn set(&self, text: String) {
        self.0.replace(text);
    }
}

impl Ui {
    pub fn copy_text(&mut self, text: impl Into<String>) {
        self.clipboard.set(text.into());
    }

    /// With plain newlines, and no other control characters but tabs.
    pub fn paste_text(&mut self) -> String {
        let text = self.clipboard.get().replace("\r\n", "\n").replace('\r', "\n");
        text.chars().filter(|&character| !character.is_control() || matches!(character, '\n' | '\t')).collect()
    }

    /// Copies any data under the name of `what` it is, such as "pixels".
    pub fn copy_data(&mut self, what: &str, data: &impl Serialize) {
        match serde_json::to_string(data) {
            Ok(json) => self.copy_text(format!("railcart {what} {json}")),
            Err(error) => self.warn(format!("This cannot be copied: {error}")),
        }
    }

    /// Says so to the maker if the clipboard holds something else. Anyone may have written what this gives.
    pub fn paste_data<T: DeserializeOwned>(&mut self, what: &str) -> Option<T> {
        let text = self.clipboard.get();
        let json = text.trim().strip_prefix(&format!("railcart {what} "));
        let data = json.and_then(|json| serde_json::from_str(json).ok());
        if data.is_none() {
            self.warn(format!("The clipboard holds no {what}"));
        }
        data
    }

    /// Copies things as a small cart that holds only them.
    pub fn copy_cart(&mut self, what: &str, cart: &Cart) {
        match file::write(cart) {
            Ok(bytes) => self.copy_data(what, &STANDARD.encode(bytes)),
            Err(error) => self.warn(format!("This cannot be copied: {error}")),
        }
    }

    /// What this gives has been checked as a cart from a file is.
    pub fn paste_cart(&mut self, what: &str) -> Option<Cart> {
        let bytes = STANDARD.decode(self.paste_data::<String>(what)?).unwrap_or_default();
        file::read(&bytes[..]).map_err(|error| self.warn(format!("This cannot be pasted: {error}"))).ok()
    }
}
