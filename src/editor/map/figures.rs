//! Placed objects as the map shows them: where each is, what it looks like at rest, and the route it takes.

use std::collections::HashMap;
use std::f64::consts::TAU;

use super::lens::{Point, between, middle, minus, plus, rect};
use super::scenes::{extent, panel_of, viewport};
use crate::cart::property::{Align, FARTHEST, Movement, ObjectType, Property, Style, Typeface};
use crate::cart::{AnimationFrame, Cart, Kind, Placed, Scene, Setting, Settings, globals};
use crate::editor::kit::{Layout, Rect};
use crate::editor::object::pictures::{Cut, pair};
use crate::limits::DIRECTIONS;
use crate::stage::Lettering;
use crate::stage::space::Pixel;

const ROUND: i32 = DIRECTIONS as i32;
const BAR_LENGTH: i32 = 48;
/// The numbers of a path's node: x, y, speed and pause.
pub const NODE: usize = 4;
/// No more crossings than this are looked for.
pub const MOST_CROSSINGS: usize = 99;

pub enum Look {
    Art {
        bank: usize,
        part: Rect,
        is_mirrored: bool,
    },
    Box,
    Text(String),
    /// With its name.
    Film(String),
    /// Its kind does not exist.
    Missing,
}

pub struct Figure<'a> {
    pub placed: &'a Placed,
    pub kind: Option<&'a Kind>,
    pub movement: Movement,
    /// Its hot spot, in the scene.
    pub at: Point,
    pub bounds: Rect,
    pub look: Look,
}

impl<'a> Figure<'a> {
    /// In the order of the scene's objects.
    pub fn all(cart: &'a Cart, scene: &'a Scene) -> Vec<Figure<'a>> {
        Figure::all_seen(cart, scene, screen_corner(cart, scene))
    }

    /// The same, with the corner of the screen at some place.
    pub fn all_seen(cart: &'a Cart, scene: &'a Scene, screen: Point) -> Vec<Figure<'a>> {
        let kinds: HashMap<&str, &Kind> = cart.kinds.iter().map(|kind| (&*kind.name, &**kind)).collect();
        scene
            .objects
            .iter()
            .map(|placed| Figure::new(cart, placed, kinds.get(&*placed.kind).copied(), screen))
            .collect()
    }

    /// `screen` is where in the scene the corner of the screen is, which fixed objects count from.
    pub fn new(cart: &Cart, placed: &'a Placed, kind: Option<&'a Kind>, screen: Point) -> Figure<'a> {
        let (at, bounds) = ((placed.x, placed.y), Rect::new(-4, -4, 8, 8));
        let mut figure = Figure { placed, kind, movement: Movement::Static, at, bounds, look: Look::Missing };
        figure.movement = Movement::ALL[figure.number(Property::Movement) as usize];
        if figure.is_fixed() {
            figure.at = plus(at, screen);
        }
        if let Some(kind) = kind {
            (figure.look, figure.bounds) = figure.resting_look(cart, kind);
        }
        figure.bounds = figure.bounds.moved(figure.at.0, figure.at.1);
        figure
    }

    pub fn setting(&self, property: Property) -> Option<&'a Setting> {
        self.placed.settings.get(&property).or_else(|| self.kind?.settings.get(&property))
    }

    pub fn number(&self, property: Property) -> i32 {
        if let Some(Setting::Number(number)) = self.setting(property) {
            *number
        } else {
            property.default(self.movement)
        }
    }

    pub fn is_fixed(&self) -> bool {
        self.number(Property::Fixed) != 0
    }

    pub fn sort(&self) -> ObjectType {
        ObjectType::ALL[self.number(Property::Type) as usize]
    }

    fn is_steered(&self) -> bool {
        matches!(self.movement, Movement::Eight | Movement::Car | Movement::Platform)
            || (self.movement == Movement::Grid && self.number(Property::Automatic) == 0)
    }

    /// With its bounds, from the hot spot.
    fn resting_look(&self, cart: &Cart, kind: &'a Kind) -> (Look, Rect) {
        let sprite = usize::try_from(self.number(Property::Sprite)).ok();
        let direction = self.number(Property::Direction);
        let animated = resting_frame(kind, direction).filter(|_| sprite.is_none());
        let own = animated.into_iter().flat_map(|(frame, animation, _)| [&frame.settings, animation]);
        let levels: Vec<&Settings> = own.chain([&self.placed.settings, &kind.settings]).collect();
        let sprite = sprite.or(animated.map(|(frame, ..)| frame.sprite.into()));
        let Cut { bank, part } = Cut::new(sprite.unwrap_or(0), &levels);
        let (size, sort) = ((part.width, part.height), self.sort());
        let art = |is_mirrored| sprite.map_or(Look::Box, |_| Look::Art { bank, part, is_mirrored });
        match sort {
            ObjectType::Active => {
                let is_mirrored = self.number(Property::Mirror) != 0
                    && animated.map_or(is_nearer_mirrored(0, direction), |(.., is_mirrored)| is_mirrored);
                let (x, y) = pair(&levels, Property::Hotspot).unwrap_or((size.0 / 2, size.1 / 2));
                (art(is_mirrored), rect((if is_mirrored { x - size.0 } else { -x }, -y), size))
            }
            ObjectType::Lives if sprite.is_some() && self.number(Property::Font) != Typeface::Bank as i32 => {
                (art(false), rect((0, 0), size))
            }
            ObjectType::Counter if self.number(Property::Style) != Style::Digits as i32 => {
                let length = Some(self.number(Property::Width)).filter(|width| *width > 0).unwrap_or(BAR_LENGTH);
                let is_bar = self.number(Property::Style) == Style::Bar as i32;
                (Look::Box, rect((0, 0), if is_bar { (length, size.1) } else { (size.0, length) }))
            }
            ObjectType::Film => {
                let name = if let Some(Setting::Text(name)) = self.setting(Property::FilmName) { name } else { "" };
                let Some((_, film)) = cart.film(name) else { return self.text_look(cart, kind) };
                let [width, height] =
                    [film.reel.width, film.reel.height].map(|side| side as i32 * self.number(Property::Scale));
                (Look::Film(format!("[{name}]")), rect((0, 0), (width, height)))
            }
            _ => self.text_look(cart, kind),
        }
    }

    fn text_look(&self, cart: &Cart, kind: &Kind) -> (Look, Rect) {
        let given = if let Some(Setting::Text(text)) = self.setting(Property::Text) { Some(&**text) } else { None };
        let paragraph = kind.paragraphs.get(self.number(Property::Paragraph) as usize - 1);
        let text = match (self.sort(), given.or(paragraph.map(|text| &**text)).filter(|text| !text.is_empty())) {
            (ObjectType::Text, Some(text)) => text.to_owned(),
            (ObjectType::Text | ObjectType::Items | ObjectType::Map | ObjectType::Film, _) => {
                format!("[{}]", kind.name)
            }
            (ObjectType::Lives, _) => {
                let name = globals::LIVES[self.number(Property::Player) as usize];
                let lives = globals::values(&cart.globals).find(|value| value.0 == name).map_or(0.0, |value| value.1);
                let digits = self.number(Property::Digits) as usize;
                format!("{}{:0digits$}", given.unwrap_or_default(), lives as i64)
            }
            _ => format!("{}{}", given.unwrap_or_default(), "0".repeat(self.number(Property::Digits) as usize)),
        };
        let lettering = self.lettering();
        let lines = lettering.lines(&text, self.number(Property::Width));
        (Look::Text(lines.join("\n")), lettering.area(&lines, self.align(), Pixel::default()).into())
    }

    pub fn lettering(&self) -> Lettering {
        Lettering::new(|property| self.number(property))
    }

    pub fn align(&self) -> Align {
        Align::ALL[self.number(Property::Align) as usize]
    }

    /// Its path's nodes, whether or not it moves by them.
    pub fn nodes(&self) -> &'a [[i32; NODE]] {
        if let Some(Setting::Numbers(numbers)) = self.setting(Property::Path) { numbers.as_chunks().0 } else { &[] }
    }

    /// The places that it goes to after its own, on a path or a patrol.
    pub fn route(&self) -> Vec<Point> {
        match self.movement {
            Movement::Path => self.nodes().iter().map(|node| plus(self.at, (node[0], node[1]))).collect(),
            _ => self.patrol_end().into_iter().collect(),
        }
    }

    /// A patrol with no length turns wherever it meets a wall, so it has no end to show.
    pub fn patrol_end(&self) -> Option<Point> {
        let length =
            Some(self.movement).filter(|own| *own == Movement::Patrol).map(|_| self.number(Property::Length))?;
        (length > 0).then(|| plus(self.at, heading(self.number(Property::Direction), length)))
    }

    /// Where to put its hot spot so that it sits in the grid near a place: in the middle of a cell if it fits in one,
    /// and otherwise standing on a line.
    pub fn snapped(&self, near: Point, cell: Point) -> Point {
        let start = |near: i32, side: i32, cell: i32, from_end: i32| match side <= cell {
            true => near.div_euclid(cell) * cell + (cell - side) / 2,
            false => (near - side / 2 + from_end + cell / 2).div_euclid(cell) * cell - from_end,
        };
        let Rect { x, y, width, height } = self.bounds;
        plus((start(near.0, width, cell.0, 0), start(near.1, height, cell.1, height)), minus(self.at, (x, y)))
    }
}

pub fn player_place(cart: &Cart, scene: &Scene) -> Option<Point> {
    Figure::all(cart, scene).iter().find(|figure| figure.is_steered()).map(|figure| figure.at)
}

pub fn screen_corner(cart: &Cart, scene: &Scene) -> Point {
    let (view, whole) = (viewport(cart, scene), extent(cart, scene));
    let shown = view.middle(whole.width.min(view.width), whole.height.min(view.height));
    let is_panel = cart.scenes.iter().filter_map(|other| panel_of(cart, other)).any(|panel| panel.name == scene.name);
    if is_panel { (0, 0) } else { (-shown.x, -shown.y) }
}

fn steps_between(a: i32, b: i32) -> i32 {
    ((a - b + ROUND / 2).rem_euclid(ROUND) - ROUND / 2).abs()
}

fn is_nearer_mirrored(drawn: i32, wanted: i32) -> bool {
    steps_between(ROUND / 2 - drawn, wanted) < steps_between(drawn, wanted)
}

/// The picture that a kind starts with, its animation's settings, and whether it is mirrored.
fn resting_frame(kind: &Kind, direction: i32) -> Option<(&AnimationFrame, &Settings, bool)> {
    let drawn = || kind.animations.iter().filter(|animation| !animation.frames.is_empty());
    let named = |name: &str| drawn().find(|animation| animation.name == name);
    let name = &named("idle").or_else(|| named("walk")).or_else(|| drawn().next())?.name;
    let distance = |own: i32| steps_between(own, direction).min(steps_between(ROUND / 2 - own, direction));
    let best = drawn().filter(|other| other.name == *name).min_by_key(|other| {
        (distance(other.direction.into()), is_nearer_mirrored(other.direction.into(), direction))
    })?;
    Some((&best.frames[0], &best.settings, is_nearer_mirrored(best.direction.into(), direction)))
}

pub fn heading(direction: i32, length: i32) -> Point {
    let (sine, cosine) = libm::sincos(f64::from(direction) * TAU / f64::from(ROUND));
    ((cosine * f64::from(length)).round() as i32, -(sine * f64::from(length)).round() as i32)
}

/// The nearest of every `step`th direction.
pub fn direction_of((x, y): Point, step: i32) -> i32 {
    let steps = libm::atan2(-f64::from(y), f64::from(x)) / TAU * f64::from(ROUND / step);
    (steps.round() as i32 * step).rem_euclid(ROUND)
}

pub fn within_reach((x, y): Point) -> Point {
    (x.clamp(-FARTHEST, FARTHEST), y.clamp(-FARTHEST, FARTHEST))
}

/// From back to front.
pub fn by_depth(figures: &[Figure]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..figures.len()).collect();
    order.sort_by_cached_key(|index| (figures[*index].is_fixed(), figures[*index].number(Property::Depth)));
    order
}

/// The frontmost that is at a place, or within `slack` pixels of it.
pub fn figure_at(figures: &[Figure], (x, y): Point, slack: i32) -> Option<usize> {
    let hits = (0..figures.len()).filter(|index| figures[*index].bounds.inset(-slack, -slack).contains(x, y));
    hits.max_by_key(|index| (figures[*index].is_fixed(), figures[*index].number(Property::Depth)))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crossing {
    pub objects: [usize; 2],
    pub at: Point,
}

/// A patrol's picture, swept from its start to its end.
struct Beat {
    object: usize,
    body: Rect,
    leg: Point,
    swept: Rect,
}

/// Where two patrols can run into each other.
pub fn crossings(figures: &[Figure]) -> Vec<Crossing> {
    let beat = |(object, figure): (usize, &Figure)| {
        let (leg, body) = (minus(figure.patrol_end()?, figure.at), figure.bounds);
        let way = between((0, 0), leg).moved(body.x, body.y);
        let swept = Rect { width: way.width + body.width - 1, height: way.height + body.height - 1, ..way };
        Some(Beat { object, body, leg, swept })
    };
    let mut beats: Vec<Beat> = figures.iter().enumerate().filter_map(beat).collect();
    beats.sort_by_key(|beat| beat.swept.x);
    let found = beats.iter().enumerate().flat_map(|(index, beat)| {
        let near = beats[index + 1..].iter().take_while(|other| other.swept.x < beat.swept.right());
        near.filter(|other| other.swept.y < beat.swept.bottom() && beat.swept.y < other.swept.bottom())
            .filter_map(|other| Some(Crossing { objects: [beat.object, other.object], at: beat.meets(other)? }))
    });
    found.take(MOST_CROSSINGS).collect()
}

impl Beat {
    /// For two whose swept boxes overlap. They are apart only if a gap shows across one of the legs.
    fn meets(&self, other: &Beat) -> Option<Point> {
        let cross = |a: Point, b: Point| i64::from(a.0) * i64::from(b.1) - i64::from(a.1) * i64::from(b.0);
        let span = |beat: &Beat, leg: Point| {
            let Rect { x, y, width, height } = beat.body;
            let corners = [(x, y), (x + width, y), (x, y + height), (x + width, y + height)].map(|at| cross(leg, at));
            let (low, high) =
                (corners.into_iter().fold(i64::MAX, i64::min), corners.into_iter().fold(i64::MIN, i64::max));
            (low + cross(leg, beat.leg).min(0), high + cross(leg, beat.leg).max(0))
        };
        let is_gap = |leg: Point| span(self, leg).0 >= span(other, leg).1 || span(other, leg).0 >= span(self, leg).1;
        if is_gap(self.leg) || is_gap(other.leg) {
            return None;
        }
        let (start, turn) = (middle(self.body), cross(self.leg, other.leg));
        if turn == 0 {
            return Some(middle(self.swept.intersection(other.swept)));
        }
        let along = (cross(minus(middle(other.body), start), other.leg) as f64 / turn as f64).clamp(0.0, 1.0);
        Some(plus(start, ((f64::from(self.leg.0) * along) as i32, (f64::from(self.leg.1) * along) as i32)))
    }
}
