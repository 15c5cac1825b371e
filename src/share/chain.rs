//! Chainwrecks: starting a car from a template, the rules that it must keep, and joining cars to a train.
//!
//! A template is any cart with the [`KINDS`], the [`GOAL_HERE`] flag and the [`GOALS_LEFT`] value. Its cart events are
//! its rules, and its globals are what carries from car to car. `docs/chainwrecks.md` is the manual.

use std::sync::Arc;

use crate::cart::events::{Argument, Clause, Code, Event, Expression};
use crate::cart::text::quoted;
use crate::cart::{About, Cart, CartError, CartId, Kind, Part, Result, globals, parts, refuse, words};
use crate::gfx::{Canvas, Font, Image, colour, columns, shortened};
use crate::limits::described;
use crate::lua;
use crate::stage::compile;

/// Every car places these. It places a [`DOOR`] too, if its template has one.
const KINDS: [&str; 3] = ["player", "goal", "exit"];
const DOOR: &str = "door";
const GOAL_HERE: &str = "goal_here";
const GOALS_LEFT: &str = "goals_left";
/// The train's text kind that holds the chainwreck's title.
const TITLE: &str = "title";

fn kind<'a>(cart: &'a Cart, name: &str) -> Option<&'a Kind> {
    cart.kinds.iter().find(|kind| kind.name == name).map(|kind| &**kind)
}

pub fn check_template(template: &Cart) -> Result<()> {
    const NEEDS: &str = "a chainwreck's template needs";
    if let Some(name) = KINDS.iter().find(|name| kind(template, name).is_none()) {
        refuse!("{NEEDS} a kind called {}", quoted(name));
    }
    if !template.globals.flags.iter().any(|(name, _)| name == GOAL_HERE) {
        refuse!("{NEEDS} a global flag called {}", quoted(GOAL_HERE));
    }
    if !template.globals.values.iter().any(|(name, _)| name == GOALS_LEFT) {
        refuse!("{NEEDS} a global value called {}", quoted(GOALS_LEFT));
    }
    if !template.parts.is_empty() {
        refuse!("this is a whole chainwreck, and not a template for its cars");
    }
    Ok(())
}

/// A copy of the template, with its events locked. The label is left for the car's maker to take.
pub fn new_car(template: &Cart, title: &str, id: CartId) -> Result<Cart> {
    check_template(template)?;
    let About { licence, controls, players, .. } = About::clone(&template.about);
    let about = About { id: Some(id), title: title.to_owned(), licence, controls, players, ..About::default() };
    let mut car = Cart { about: about.into(), label: None, ..template.clone() };
    Arc::make_mut(&mut car.events).events_mut().for_each(|event| event.is_locked = true);
    Ok(car)
}

/// Every way in which a car breaks its template's rules. Each names a file of the car if it can.
pub fn faults(car: &Cart, template: &Cart) -> Vec<CartError> {
    if !car.parts.is_empty() {
        return vec![CartError::new("this is a whole chainwreck, and not a car")];
    }
    changed_rule(car, template)
        .into_iter()
        .chain(missing_pieces(car, template))
        .chain(trespasses(car, template))
        .collect()
}

fn changed_rule(car: &Cart, template: &Cart) -> Option<CartError> {
    // With whether each can run, which its group has a say in.
    let rules = |cart: &Cart| -> Vec<(Vec<Clause>, Vec<Clause>, bool)> {
        let groups = cart.events.groups.iter().map(|group| (&group.events, group.is_off));
        let lists = [(&cart.events.ungrouped, false)].into_iter().chain(groups);
        let rule = |event: &Event, is_off| (event.conditions.clone(), event.actions.clone(), event.is_off || is_off);
        lists.flat_map(|(events, is_off)| events.iter().map(move |event| rule(event, is_off))).collect()
    };
    let (own, wanted) = (rules(car), rules(template));
    let number = 1 + (0..wanted.len()).find(|&index| own.get(index) != Some(&wanted[index]))?;
    let cause = format!(
        "event {number} is not the template's. A car starts with its template's {} events, unchanged. \
         If it was made from another template, name that with --from",
        wanted.len()
    );
    Some(CartError::new(cause).within(compile::chunk_name(None)))
}

fn missing_pieces(car: &Cart, template: &Cart) -> Vec<CartError> {
    let mut faults = Vec::new();
    for name in KINDS.into_iter().chain(kind(template, DOOR).map(|_| DOOR)) {
        if kind(car, name).is_none() {
            faults.push(CartError::new(format!("the template's kind {} is missing", quoted(name))).within("kinds.txt"));
        } else if !car.scenes.iter().any(|scene| scene.objects.iter().any(|object| object.kind == name)) {
            faults.push(CartError::new(format!("the {name} is not placed in any scene, and every car needs one")));
        }
    }
    for name in template.globals.names().filter(|name| !car.globals.names().any(|own| own == *name)) {
        faults.push(CartError::new(format!("the template's global {} is missing", quoted(name))).within("globals.txt"));
    }
    faults
}

/// Only the template's events may win, or change the score, the lives and the goals.
fn trespasses(car: &Cart, template: &Cart) -> Vec<CartError> {
    let is_reserved =
        |name: &str| [GOAL_HERE, GOALS_LEFT].contains(&name) || globals::built_in().any(|(other, _)| other == name);
    let reserved = |name: &str| format!("{} is reserved: only the template's events may change it", quoted(name));
    let mut faults = Vec::new();
    for (scene, sheet) in compile::sheets(car) {
        let rules = if scene.is_none() { template.events.events().count() } else { 0 };
        let templates = scene.and_then(|scene| template.scenes.iter().find(|other| other.name == scene.name));
        let is_own = |event: &Event| !templates.is_some_and(|scene| scene.events.events().any(|other| other == event));
        for (number, event) in (1..).zip(sheet.events()).skip(rules).filter(|(_, event)| !event.is_off && is_own(event))
        {
            let causes = event.actions.iter().filter_map(|action| match assigned_global(action) {
                Some(name) if is_reserved(name) => Some(reserved(name)),
                _ => (action.phrase.words == "win").then(|| "only the template's events may win".to_owned()),
            });
            let file = compile::chunk_name(scene);
            faults.extend(causes.map(|cause| CartError::new(format!("event {number}: {cause}")).within(&file)));
        }
    }
    for (file, source) in car.code.iter().filter(|(file, source)| template.code.get(*file) != Some(source)) {
        let assigned = lua::assigned_fields(source.as_bytes(), "globals").into_iter();
        let fault = |(line, name): (u32, String)| CartError::new(reserved(&name)).at_line(line as usize).within(file);
        faults.extend(assigned.filter(|(_, name)| is_reserved(name)).map(fault));
    }
    faults
}

fn assigned_global(action: &Clause) -> Option<&str> {
    let slot = match action.phrase.code {
        Code::Do(lua) => lua.split_once("= ")?.0.strip_prefix('$')?.split(' ').next()?.parse::<usize>().ok()?,
        Code::Spread => 2,
        _ => return None,
    };
    match action.arguments.get(slot - 1)? {
        Argument::Expression(Expression::Global(name)) => Some(name),
        _ => None,
    }
}

/// Couples cars that have no [`faults`] to `train`, the cart that shuffles them and shows the way between them.
pub fn join(train: Cart, template: &Cart, cars: Vec<Part>, title: &str) -> Result<Cart> {
    if cars.is_empty() {
        refuse!("there are no cars to join");
    }
    let mut wreck = Cart { parts: parts::arrange(cars)?, globals: template.globals.clone(), ..train };
    for kind in wreck.kinds.iter_mut().filter(|kind| kind.name == TITLE) {
        Arc::make_mut(kind).paragraphs = vec![words::within(title.to_owned(), described::TEXT_BYTES)?];
    }
    wreck.label = wreck.label.as_deref().map(|label| titled(label, title).into());
    let distinct = |field: fn(&About) -> &str| {
        let mut all: Vec<&str> = wreck.parts.iter().map(|part| field(&part.header.about).trim()).collect();
        all.sort_unstable();
        all.dedup();
        all.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join(", ")
    };
    // The same title and cars give the same file, and adding a car keeps the players' saved data.
    let id = CartId(u128::from_le_bytes(std::array::from_fn(|index| blake3::hash(title.as_bytes()).as_bytes()[index])));
    wreck.about = Arc::new(About {
        id: Some(id),
        title: title.to_owned(),
        author: distinct(|about| &about.author),
        licence: distinct(|about| &about.licence),
        players: wreck.parts.iter().map(|part| part.header.about.players).max().unwrap_or(1),
        ..About::clone(&wreck.about)
    });
    Ok(wreck)
}

/// The train's label has an empty sky for the title.
fn titled(label: &Image, title: &str) -> Image {
    let (mut canvas, width) = (Canvas::new(label.width, label.height), label.width as i32);
    canvas.draw_image(label, 0, 0);
    let fits = |&(font, scale): &(Font, i32)| title.chars().count() <= columns(font, (width - 4) / scale);
    let styles = [(Font::Wide, 2), (Font::Narrow, 2), (Font::Wide, 1)];
    let (font, scale) = styles.into_iter().find(fits).unwrap_or((Font::Narrow, 1));
    let title = shortened(title, columns(font, (width - 4) / scale));
    let (x, y) = ((width - font.measure(&title).0 * scale) / 2, 10 - 4 * scale);
    for (across, down, ink) in [(1, 1, colour::BLACK), (0, 2, colour::BLACK), (0, 0, colour::YELLOW)] {
        canvas.scaled_text(font, &title, x + across, y + down, ink, scale);
    }
    canvas.into_image()
}
