//! An object's settings, with the defaults filled in. Objects share their kind's until one of them is changed.

use std::sync::Arc;

use super::Banks;
use super::art::Art;
use super::field::Field;
use super::space::{Bounds, Fixed, PIXEL, SPEED_UNIT};
use crate::cart::property::{
    Collision, Edges, Ending, Movement, ObjectType, Obstacle, Property, Remember, Style, Walls,
};
use crate::cart::{Kind, Setting, Settings};

const FULL_BAR: i32 = 100;

#[derive(Clone, Debug)]
pub struct Config {
    // What every object needs in every frame is kept ready.
    pub movement: Movement,
    pub walls: Walls,
    pub edges: Edges,
    pub collision: Collision,
    pub is_fixed: bool,
    pub is_animated: bool,
    pub gravity: Fixed,
    pub deceleration: Fixed,
    pub body: Bounds,
    pub art: Arc<Art>,
    pub kind: Arc<Kind>,
    numbers: [i32; Property::ALL.len()],
    given: Settings,
}

impl Config {
    pub fn new(kind: Arc<Kind>, banks: &Banks) -> Config {
        let art = Arc::new(Art::new(&kind.settings, &kind.animations, banks));
        Config::resolved(kind.settings.clone(), kind, art)
    }

    fn resolved(given: Settings, kind: Arc<Kind>, art: Arc<Art>) -> Config {
        let number =
            |property| if let Some(Setting::Number(number)) = given.get(&property) { Some(*number) } else { None };
        let movement = Movement::ALL[number(Property::Movement).unwrap_or(0) as usize];
        let mut numbers: [i32; Property::ALL.len()] = std::array::from_fn(|index| Property::ALL[index].usual_default());
        for &(property, default) in movement.defaults() {
            numbers[property as usize] = default;
        }
        if number(Property::Type).is_some_and(|sort| sort != ObjectType::Active as i32) {
            numbers[Property::Collision as usize] = Collision::None as i32;
            numbers[Property::Sleeps as usize] = 0;
        }
        if number(Property::Style).is_some_and(|style| style != Style::Digits as i32) {
            numbers[Property::Maximum as usize] = FULL_BAR;
        }
        for (&property, setting) in &given {
            if let Setting::Number(number) = setting {
                numbers[property as usize] = *number;
            }
        }
        let get = |property: Property| numbers[property as usize];
        Config {
            movement,
            walls: Walls::ALL[get(Property::Walls) as usize],
            edges: Edges::ALL[get(Property::Edges) as usize],
            collision: Collision::ALL[get(Property::Collision) as usize],
            is_fixed: get(Property::Fixed) != 0,
            is_animated: art.pictures.len() > 1 || art.reels.len() > 1,
            gravity: hundredths(get(Property::Gravity)),
            deceleration: rate(get(Property::Deceleration)),
            body: art.body,
            art,
            kind,
            numbers,
            given,
        }
    }

    /// A copy with some settings changed. They must be in range.
    pub fn with(&self, changes: Settings, banks: &Banks) -> Config {
        let needs_art = changes.keys().any(shapes_art);
        let mut given = self.given.clone();
        given.extend(changes);
        let art = if needs_art { Arc::new(Art::new(&given, &self.kind.animations, banks)) } else { self.art.clone() };
        Config::resolved(given, self.kind.clone(), art)
    }

    pub fn given(&self) -> &Settings {
        &self.given
    }

    #[inline]
    pub fn get(&self, property: Property) -> i32 {
        self.numbers[property as usize]
    }

    #[inline]
    pub fn is_on(&self, property: Property) -> bool {
        self.get(property) != 0
    }

    /// Empty unless given.
    pub fn list(&self, property: Property) -> &[i32] {
        if let Some(Setting::Numbers(numbers)) = self.given.get(&property) { numbers } else { &[] }
    }

    pub fn text(&self, property: Property) -> Option<&str> {
        if let Some(Setting::Text(text)) = self.given.get(&property) { Some(text) } else { None }
    }

    /// A setting that is a speed, in pixels a frame.
    pub fn speed(&self, property: Property) -> Fixed {
        Fixed::from(self.get(property)) * SPEED_UNIT
    }

    pub fn acceleration(&self) -> Fixed {
        rate(self.get(Property::Acceleration))
    }

    #[inline]
    pub fn sort(&self) -> ObjectType {
        ObjectType::ALL[self.get(Property::Type) as usize]
    }

    pub fn obstacle(&self) -> Obstacle {
        Obstacle::ALL[self.get(Property::Obstacle) as usize]
    }

    pub fn remember(&self) -> Remember {
        Remember::ALL[self.get(Property::Remember) as usize]
    }

    pub fn ending(&self) -> Ending {
        Ending::ALL[self.get(Property::Ending) as usize]
    }

    /// Whether it is a player's object.
    #[inline]
    pub fn is_steered(&self) -> bool {
        match self.movement {
            Movement::Eight | Movement::Car | Movement::Platform => true,
            Movement::Grid => !self.is_on(Property::Automatic),
            _ => false,
        }
    }

    /// What a text object says.
    pub fn paragraph(&self) -> &str {
        let numbered = || self.kind.paragraphs.get(self.get(Property::Paragraph) as usize - 1).map(String::as_str);
        self.text(Property::Text).or_else(numbered).unwrap_or_default()
    }

    /// The values and flags that its kind has named.
    pub fn own_fields(&self) -> impl Iterator<Item = (&str, Field)> {
        let variables = &self.kind.variables;
        let values = (0..).zip(&variables.values).map(|(index, (name, _))| (&**name, Field::Value(index)));
        values.chain((0..).zip(&variables.flags).map(|(index, (name, _))| (&**name, Field::Flag(index))))
    }

    pub fn field(&self, name: &str) -> Option<Field> {
        self.own_fields().find(|(own, _)| *own == name).map(|(_, field)| field).or_else(|| Field::from_name(name))
    }
}

pub(super) fn shapes_art(property: &Property) -> bool {
    Property::OF_PICTURES.contains(property) || matches!(property, Property::Sprite | Property::Mirror | Property::Box)
}

fn hundredths(count: i32) -> Fixed {
    Fixed::from(count) * PIXEL / 100
}

/// A change of speed in each frame. 100 is more than any speed.
fn rate(setting: i32) -> Fixed {
    if setting == 100 { 1000 * PIXEL } else { hundredths(setting) }
}
