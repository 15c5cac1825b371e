//! `check`: everything that is wrong with a cart, and how much of each limit it uses.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::Failed;
use crate::cart::{Cart, CartError, Usage};
use crate::host::carts::{self, Opened};
use crate::host::check::examine;
use crate::host::terminal;

const METER_WIDTH: usize = 20;

#[derive(Default)]
struct Findings {
    cart: Option<Cart>,
    usage: Vec<Usage>,
    errors: Vec<CartError>,
    warnings: Vec<String>,
}

pub fn check(name: &Path, as_json: bool) -> Result<(), Failed> {
    let found = match carts::open(name) {
        Ok(Opened { cart, root, notes, .. }) => {
            let report = examine(&cart, &root);
            let (errors, warnings) = (report.errors(name), [notes, report.warnings].concat());
            Findings { cart: Some(cart), usage: report.usage, errors, warnings }
        }
        Err(error) => Findings { errors: vec![error], ..Findings::default() },
    };
    if as_json {
        terminal::json(&found.to_json());
    } else {
        found.print();
    }
    terminal::warn(&found.warnings);
    found.errors.iter().for_each(terminal::err);
    if found.errors.is_empty() { Ok(()) } else { Err(Failed) }
}

impl Findings {
    fn print(&self) {
        let Some(cart) = &self.cart else { return };
        terminal::out(format_args!("{}\nhash {}\n", cart.about.title.replace('\n', " "), cart.hash()));
        let name_width = self.usage.iter().map(|usage| usage.limit.name.len()).max().unwrap_or(0);
        for &Usage { limit, used, .. } in &self.usage {
            let meter = "#".repeat((used * METER_WIDTH).div_ceil(limit.max).min(METER_WIDTH));
            let (name, used, max) = (limit.name, limit.amount(used), limit.amount(limit.max));
            terminal::out(format_args!("{name:name_width$}  [{meter:.<METER_WIDTH$}]  {used} of {max}"));
        }
    }

    fn to_json(&self) -> Value {
        let limit = |usage: &Usage| (usage.key.to_owned(), json!({ "used": usage.used, "max": usage.limit.max }));
        let error = |error: &CartError| json!({ "file": error.file, "line": error.line, "message": error.cause });
        json!({
            "ok": self.errors.is_empty(),
            "about": self.cart.as_ref().map(|cart| &cart.about),
            "hash": self.cart.as_ref().map(|cart| cart.hash().to_string()),
            "limits": self.usage.iter().map(limit).collect::<Map<_, _>>(),
            "errors": self.errors.iter().map(error).collect::<Vec<_>>(),
            "warnings": self.warnings,
        })
    }
}
