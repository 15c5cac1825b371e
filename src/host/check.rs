//! Everything that can be found wrong with a cart without running it.

use std::path::Path;

use super::carts::Opened;
use crate::cart::{Cart, CartError, Usage, file};
use crate::lua::{self, SyntaxError};
use crate::stage;

#[derive(Default)]
pub struct Report {
    pub cart: Option<Cart>,
    pub usage: Vec<Usage>,
    pub errors: Vec<CartError>,
    pub warnings: Vec<String>,
}

/// What is certain to stop a cart's code or events. What only may is added to `notes`.
pub fn mistakes(cart: &Cart, root: &Path, notes: &mut Vec<String>) -> Vec<CartError> {
    let mistakes = cart.code.iter().filter_map(|(file, source)| lua::check_syntax(source.as_bytes(), file).err());
    let locate = |mistake: SyntaxError| {
        CartError::new(mistake.message).at_line(mistake.line as usize).within(root.join(mistake.chunk).display())
    };
    let mut errors: Vec<_> = mistakes.map(locate).collect();
    for fault in stage::check::faults(cart) {
        let event = fault.event.map_or(String::new(), |number| format!("event {number}: "));
        let error = CartError::new(event + &fault.cause).within(root.join(fault.file).display());
        if fault.is_certain { errors.push(error) } else { notes.push(error.to_string()) }
    }
    errors
}

/// Refuses a cart that would not work for whoever it was sent to.
pub fn fit_to_send(cart: &Cart) -> Result<(), CartError> {
    mistakes(cart, Path::new(""), &mut Vec::new()).into_iter().next().map_or_else(|| cart.check_limits(), Err)
}

pub fn examine(name: &Path, Opened { cart, root, mut notes, origin }: Opened) -> Report {
    let mut errors = mistakes(&cart, &root, &mut notes);
    let usage = cart.usage().map_err(|error| errors.push(error.within(name.display()))).unwrap_or_default();
    errors.extend(file::check_media(&cart).err().map(|error| error.within(name.display())));
    let over = usage.iter().filter(|usage| usage.is_over());
    errors.extend(over.map(|usage| CartError::new(usage).within(name.display())));
    for part in cart.parts.iter() {
        match part.open_checked() {
            Ok(cart) => {
                let (root, origin) = (root.join(part.path()), origin.clone());
                let report = examine(&name.join(part.path()), Opened { cart, root, origin, notes: Vec::new() });
                errors.extend(report.errors);
                notes.extend(report.warnings);
            }
            Err(error) => errors.push(error.within(name.display())),
        }
    }
    Report { cart: Some(cart), usage, errors, warnings: notes }
}
