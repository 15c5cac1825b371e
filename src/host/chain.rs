//! Starting cars and joining them, on the disk.

use std::fs;
use std::path::{Path, PathBuf};

use super::carts::{self, Opened};
use super::files::{Existing, failed, is_hidden};
use super::{bundled, check};
use crate::cart::text::{fold, hyphenated};
use crate::cart::{Cart, CartError, Part, Result};
use crate::limits::described::CART_PARTS;
use crate::share::chain;

fn template(from: Option<&Path>) -> Result<Cart> {
    let Some(path) = from else { return bundled::CHAIN.read("car", &mut Vec::new()) };
    let template = carts::open(path)?.cart;
    chain::check_template(&template).map_err(|error| error.within(path.display()))?;
    Ok(template)
}

/// Writes a car: a file if `path` ends in `.cart`, and otherwise a folder. Without `from` the template is ours.
pub fn new(path: &Path, from: Option<&Path>, existing: Existing) -> Result<()> {
    let car = chain::new_car(&template(from)?, &carts::title_for(path), carts::new_id()?)?;
    carts::write_as_named(path, &car, existing)
}

/// Says how many cars it joined. A folder that is no cart stands for the carts in it. The error lists every fault of
/// every car, so that an organiser hears of them all at once.
pub fn join(cars: &[PathBuf], from: Option<&Path>, output: &Path, existing: Existing) -> Result<usize> {
    let (template, paths) = (template(from)?, list_cars(cars, output)?);
    if paths.len() > CART_PARTS.max {
        return Err(CartError::new(format!("{} cars are too many: {CART_PARTS}", paths.len())));
    }
    let (mut parts, mut faults) = (Vec::new(), Vec::new());
    for path in &paths {
        match couple(path, &template, &parts) {
            Ok(part) => parts.push(part),
            Err(found) => faults.extend(found.iter().map(CartError::to_string)),
        }
    }
    if !faults.is_empty() {
        let (refused, all) = (paths.len() - parts.len(), paths.len());
        return Err(CartError::new(format!("{}\nNothing was joined: {refused} of {all} refused.", faults.join("\n"))));
    }
    let train = bundled::CHAIN.read("train", &mut Vec::new())?;
    carts::write_as_named(output, &chain::join(train, &template, parts, &carts::title_for(output))?, existing)?;
    Ok(paths.len())
}

/// What an earlier join wrote among the cars is not a car.
fn list_cars(named: &[PathBuf], output: &Path) -> Result<Vec<PathBuf>> {
    let (mut paths, output) = (Vec::new(), output.canonicalize().ok());
    for path in named {
        if path.is_dir() && !carts::is_cart(path) {
            let inside = fs::read_dir(path).map_err(failed(path))?.flatten().map(|entry| entry.path());
            let is_car =
                |path: &PathBuf| !is_hidden(path) && carts::is_cart(path) && path.canonicalize().ok() != output;
            let first = paths.len();
            paths.extend(inside.filter(is_car));
            if paths.len() == first {
                return Err(CartError::new("there are no carts in this folder").within(path.display()));
            }
            paths[first..].sort();
        } else {
            paths.push(path.clone());
        }
    }
    Ok(paths)
}

fn couple(path: &Path, template: &Cart, before: &[Part]) -> std::result::Result<Part, Vec<CartError>> {
    let Opened { cart: car, root, .. } = carts::open(path).map_err(|error| vec![error])?;
    let (report, in_car) = (check::examine(&car, &root), |fault: CartError| fault.within(path.display()));
    let faults: Vec<_> = chain::faults(&car, template).into_iter().map(in_car).chain(report.errors(path)).collect();
    if !faults.is_empty() {
        return Err(faults);
    }
    let part = report.into_file().and_then(|file| Part::from_file(&part_name(path, before), &car, file));
    part.map_err(|fault| vec![in_car(fault)])
}

/// From the car's file name, made safe on any disk. Many people will send a `car.cart`, so repeats are numbered.
fn part_name(path: &Path, before: &[Part]) -> String {
    let plain: String = fold(&hyphenated(&carts::title_for(path))).chars().take(24).collect();
    let numbered = (2..).map(|number| format!("{}-{number}", if plain.is_empty() { "car" } else { &plain }));
    let is_free = |name: &String| Part::may_be_called(name) && before.iter().all(|part| part.name != *name);
    [plain.clone()].into_iter().chain(numbered).find(is_free).expect("some number is free")
}
