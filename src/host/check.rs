//! Everything that can be found wrong with a cart without running it.

use std::path::Path;

use crate::cart::{Cart, CartError, Result, Usage, file};
use crate::lua::{self, SyntaxError};
use crate::stage;

/// What was found in a cart and its parts.
#[derive(Default)]
pub struct Report {
    pub usage: Vec<Usage>,
    /// What is certain to stop its code or events.
    pub mistakes: Vec<CartError>,
    /// What only may.
    pub warnings: Vec<String>,
    /// Limits that it is over, and damage. They do not name the cart.
    pub faults: Vec<CartError>,
    /// Its cart file, which had to be made to learn its size. It is whole if there are no faults.
    file: Vec<u8>,
}

/// `root` is what the names of the cart's files follow in a message.
pub fn examine(cart: &Cart, root: &Path) -> Report {
    let mut report = Report::default();
    report.find_mistakes(cart, root);
    let packed = file::write_sections(cart).and_then(|sections| {
        report.usage = cart.usage(&sections)?;
        cart.check_films()?;
        file::write_after(sections, cart)
    });
    report.file = packed.map_err(|fault| report.faults.push(fault)).unwrap_or_default();
    report.faults.extend(excesses(&report.usage));
    for part in cart.parts.iter() {
        let faults = part.open_checked().and_then(|cart| {
            report.find_mistakes(&cart, &root.join(part.path()));
            let usage = cart.usage(part.file())?;
            Ok(excesses(&usage).map(|fault| fault.within(part.path())).collect())
        });
        report.faults.extend(faults.unwrap_or_else(|fault| vec![fault]));
    }
    report
}

fn excesses(usage: &[Usage]) -> impl Iterator<Item = CartError> {
    usage.iter().filter(|usage| usage.is_over()).map(CartError::new)
}

impl Report {
    fn find_mistakes(&mut self, cart: &Cart, root: &Path) {
        let mistakes = cart.code.iter().filter_map(|(file, source)| lua::check_syntax(source.as_bytes(), file).err());
        let locate = |mistake: SyntaxError| {
            CartError::new(mistake.message).at_line(mistake.line as usize).within(root.join(mistake.chunk).display())
        };
        self.mistakes.extend(mistakes.map(locate));
        for fault in stage::check::faults(cart) {
            let event = fault.event.map_or(String::new(), |number| format!("event {number}: "));
            let error = CartError::new(event + &fault.cause).within(root.join(fault.file).display());
            if fault.is_certain { self.mistakes.push(error) } else { self.warnings.push(error.to_string()) }
        }
    }

    /// The mistakes, and then the faults as those of the cart called `name`.
    pub fn errors(&self, name: &Path) -> Vec<CartError> {
        let faults = self.faults.iter().map(|fault| fault.clone().within(name.display()));
        self.mistakes.iter().cloned().chain(faults).collect()
    }

    /// Its cart file, unless it is over a limit or damaged.
    pub fn into_file(self) -> Result<Vec<u8>> {
        self.faults.into_iter().next().map_or(Ok(self.file), Err)
    }
}

/// The file of a cart that will work for whoever it is sent to.
pub fn fit_to_send(cart: &Cart) -> Result<Vec<u8>> {
    let report = examine(cart, Path::new(""));
    report.mistakes.first().cloned().map_or_else(|| report.into_file(), Err)
}
