//! An object's fields by name: what Lua reads and writes, and what events compare.

use std::borrow::Cow;
use std::sync::Arc;

use super::config::Config;
use super::object::{KindId, Life, Object, Slot};
use super::space::{Bounds, Direction, Fixed, SPEED_UNIT, fixed, pair, real};
use super::{Banks, Refusal, Stage};
use crate::cart::property::{Movement, ObjectType, Property, Range};
use crate::cart::{Setting, Settings, Variables};
use crate::limits::{MAX_SPEED, OBJECT_FLAGS};

const CYCLES_TO_RECONFIGURE: u64 = 200;

macro_rules! fields {
    ($($variant:ident $name:literal, $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Field {
            Value(u8),
            Flag(u8),
            /// For a family whose kinds keep it in different places: the one with the name of a kind's nth own field.
            Namesake(KindId, u8),
            Setting(Property),
            $($variant,)*
        }

        impl Field {
            /// Those that are not settings, values or flags, with their names and help.
            pub const STATE: &[(Field, &str, &str)] = &[$((Field::$variant, $name, $help),)*];
        }
    };
}

fields! {
    X "x", "Where its hot spot is. Setting it puts the object there, whatever is between.";
    Y "y", "The same, downwards.";
    Vx "vx", "How fast it is going to the right, in pixels a frame. Setting it is a push.";
    Vy "vy", "The same, downwards.";
    Stopped "stopped", "Whether its movement is stopped. It can be set.";
    Flashing "flashing", "For how many more frames it blinks. It can be set.";
    Animation "animation", "The name of the animation that it shows.";
    AnimationEnded "animation_ended", "The name of the animation that came to its end in this frame, or nil.";
    PathEnded "path_ended", "Whether it finished a path, a leg, a step or a recording in this frame.";
    Grounded "grounded", "Whether it stands on something.";
    Moving "moving", "Whether it is moving.";
    Falling "falling", "Whether it is on its way down.";
    Outside "outside", "Whether all of its box has left the scene.";
    InView "in_view", "Whether some of it is inside a view.";
    Hovered "hovered", "Whether it is visible and under the pointer.";
    Clicked "clicked", "Whether it is hovered, and the left button went down in this frame.";
    Age "age", "Frames played since it was made.";
    Id "id", "A number that no other object has. Older objects have lower ones.";
    Kind "kind", "The name of its kind.";
    Alive "alive", "False once it has been destroyed, or left behind in another scene.";
    Asleep "asleep", "Whether it is asleep.";
    FilmFrame "film_frame", "The frame that a film object shows, or nil. Setting it winds the film there.";
    FilmPaused "film_paused", "Whether a film object's film is paused. It can be set.";
    FilmEnded "film_ended", "Whether a film object's film has just come to its end, or to the end of its loop.";
}

impl Field {
    /// Every name that all objects have. `value` is a counter's name for `a`.
    pub fn all() -> impl Iterator<Item = (Cow<'static, str>, Field)> {
        let values = [("a", 0), ("b", 1), ("c", 2), ("value", 0)].map(|(name, index)| (name, Field::Value(index)));
        let state = Field::STATE.iter().map(|(field, name, _)| (*name, *field));
        let settings = Property::ALL.iter().map(|property| (property.name(), Field::Setting(*property)));
        let flags = (0..OBJECT_FLAGS as u8).map(|index| (format!("flag{index}").into(), Field::Flag(index)));
        state.chain(values).chain(settings).map(|(name, field)| (name.into(), field)).chain(flags)
    }

    pub fn from_name(name: &str) -> Option<Field> {
        Field::all().find(|(other, _)| other == name).map(|(_, field)| field)
    }

    pub fn can_be_set(self) -> bool {
        use Field::*;
        matches!(self, Value(_) | Flag(_) | Setting(_) | X | Y | Vx | Vy | Stopped | Flashing | FilmFrame | FilmPaused)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reading<'a> {
    Nothing,
    Number(f64),
    Switch(bool),
    Text(Cow<'a, str>),
    Numbers(&'a [i32]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comparison {
    /// Whether it holds when the left side is less than, equal to, and greater than the right.
    pub holds: [bool; 3],
}

impl Comparison {
    pub const EQUAL: Comparison = Comparison { holds: [false, true, false] };
    pub const ALL: [(&str, Comparison); 7] = [
        ("==", Comparison::EQUAL),
        ("~=", Comparison { holds: [true, false, true] }),
        ("!=", Comparison { holds: [true, false, true] }),
        ("<", Comparison { holds: [true, false, false] }),
        ("<=", Comparison { holds: [true, true, false] }),
        (">", Comparison { holds: [false, false, true] }),
        (">=", Comparison { holds: [false, true, true] }),
    ];

    #[inline(always)]
    pub fn of_numbers<T: PartialOrd>(self, left: T, right: T) -> bool {
        let [less, equal, greater] = self.holds;
        less & (left < right) | equal & (left == right) | greater & (left > right)
    }

    /// The least and the greatest number that compare so with `right`, if all between them do too.
    #[inline(always)]
    pub fn range(self, right: f64) -> Option<(f64, f64)> {
        let [less, equal, greater] = self.holds;
        let low = if less {
            f64::NEG_INFINITY
        } else if equal {
            right
        } else {
            right.next_up()
        };
        let high = if greater {
            f64::INFINITY
        } else if equal {
            right
        } else {
            right.next_down()
        };
        (right.is_finite() && !(less && greater)).then_some((low, high))
    }

    /// Anything but two numbers can only be equal or not.
    pub fn of(self, left: &Reading, right: &Reading) -> bool {
        match (left, right) {
            (Reading::Number(left), Reading::Number(right)) => self.of_numbers(left, right),
            _ if left == right => self.holds[1],
            _ => self.holds[0] & self.holds[2],
        }
    }
}

impl Object {
    /// A counter keeps within its bounds.
    #[inline]
    pub fn set_value(&mut self, index: u8, value: f64) {
        let bound = |property| f64::from(self.config.get(property));
        let is_bounded = index == 0 && self.config.sort() == ObjectType::Counter;
        let value = if is_bounded { value.min(bound(Property::Maximum)).max(bound(Property::Minimum)) } else { value };
        self.values[usize::from(index)] = value;
    }

    pub fn set_flag(&mut self, index: u8, is_on: bool) {
        self.flags = self.flags & !(1 << index) | u32::from(is_on) << index;
    }

    /// Names that its kind does not have are passed over.
    pub fn take_variables(&mut self, variables: &Variables) {
        for (name, value) in &variables.values {
            if let Some(Field::Value(index)) = self.config.field(name) {
                self.set_value(index, *value);
            }
        }
        for (name, is_on) in &variables.flags {
            if let Some(Field::Flag(index)) = self.config.field(name) {
                self.set_flag(index, *is_on);
            }
        }
    }

    fn read_setting(&self, property: Property) -> Reading<'_> {
        let number = self.config.get(property);
        match (property, property.range()) {
            (Property::Speed, _) => Reading::Number(self.speed as f64 / SPEED_UNIT as f64),
            (Property::Direction, _) => Reading::Number(self.direction.number().into()),
            (Property::Visible, _) => Reading::Switch(self.is_visible),
            (Property::Text, _) => Reading::Text(self.config.paragraph().into()),
            (_, Range::Switch) => Reading::Switch(number != 0),
            (_, Range::Choice(names)) => Reading::Text(names[number as usize].into()),
            (_, range @ Range::Set(_)) => Reading::Text(range.write(&Setting::Number(number)).into()),
            (_, Range::Name | Range::Text) => {
                self.config.text(property).map_or(Reading::Nothing, |text| Reading::Text(text.into()))
            }
            (_, Range::Numbers(..)) if self.config.list(property).is_empty() => Reading::Nothing,
            (_, Range::Numbers(..) | Range::Path) => Reading::Numbers(self.config.list(property)),
            _ => Reading::Number(number.into()),
        }
    }
}

impl Stage {
    #[inline]
    pub fn read<'a>(&self, object: &'a Object, field: Field) -> Reading<'a> {
        use Reading::{Number, Switch, Text};
        let reel = |reel: u8| Text(object.config.art.reels[usize::from(reel)].name.as_str().into());
        match field {
            Field::X => Number(real(object.position.x)),
            Field::Y => Number(real(object.position.y)),
            Field::Value(index) => Number(object.values[usize::from(index)]),
            Field::Flag(index) => Switch(object.flags >> index & 1 == 1),
            Field::Namesake(kind, nth) => {
                self.namesake(object, kind, nth).map_or(Reading::Nothing, |field| self.read(object, field))
            }
            Field::Setting(property) => object.read_setting(property),
            Field::Vx => Number(real(object.total_velocity().x)),
            Field::Vy => Number(real(object.total_velocity().y)),
            Field::Stopped => Switch(object.is_stopped),
            Field::Flashing => Number(object.flashing.into()),
            Field::Animation => reel(object.animator.reel),
            Field::AnimationEnded => object.animator.ended.map_or(Reading::Nothing, reel),
            Field::PathEnded => Switch(object.path_ended),
            Field::Grounded => Switch(object.is_grounded),
            Field::Moving => Switch(object.total_velocity() != pair(0, 0)),
            Field::Falling => Switch(object.total_velocity().y > 0 && !object.is_grounded),
            Field::Outside => Switch(!object.body().overlaps(Bounds::new(pair(0, 0), self.room.size))),
            Field::InView if object.config.is_fixed => Switch(object.outline().overlaps(super::SCREEN)),
            Field::InView => Switch(self.room.views.iter().any(|view| view.seen().overlaps(object.outline()))),
            Field::Hovered => Switch(self.is_hovered(object)),
            Field::Clicked => Switch(self.is_clicked && self.is_hovered(object)),
            Field::Age => Number((self.clock - object.born) as f64),
            Field::Id => Number(object.id as f64),
            Field::Kind => Text(object.config.kind.name.as_str().into()),
            Field::Alive => Switch(object.is_alive()),
            Field::Asleep => Switch(object.life == Life::Asleep),
            Field::FilmFrame => self.films.of_object(object).map_or(Reading::Nothing, |it| Number(it.frame() as f64)),
            Field::FilmPaused => Switch(self.films.of_object(object).is_some_and(|showing| showing.is_paused)),
            Field::FilmEnded => Switch(self.films.has_just_ended(object)),
        }
    }

    fn is_hovered(&self, object: &Object) -> bool {
        object.is_visible
            && object.outline().contains(if object.config.is_fixed { self.pointer } else { self.pointer() })
    }

    /// Sets a field that holds a number or a switch, which is then 0 or 1. Settings are brought into range.
    #[inline]
    pub fn write(&mut self, slot: Slot, field: Field, number: f64, banks: &Banks) {
        let object = self.object_mut(slot);
        let (position, velocity) = (object.position, object.total_velocity());
        match field {
            Field::X => self.put(slot, pair(fixed(number), position.y)),
            Field::Y => self.put(slot, pair(position.x, fixed(number))),
            Field::Value(index) => object.set_value(index, number),
            Field::Flag(index) => object.set_flag(index, number != 0.0),
            Field::Vx => object.set_total_velocity(pair(fixed(number), velocity.y)),
            Field::Vy => object.set_total_velocity(pair(velocity.x, fixed(number))),
            Field::Stopped => object.set_stopped(number != 0.0),
            Field::Flashing => object.flashing = number as u16,
            Field::FilmFrame => self.control_film(slot, Some(number as usize), None),
            Field::FilmPaused => self.control_film(slot, None, Some(number != 0.0)),
            Field::Setting(Property::Speed) => {
                object.speed = (number.clamp(0.0, MAX_SPEED as f64) * SPEED_UNIT as f64) as Fixed;
                object.aim(object.direction);
            }
            Field::Setting(Property::Direction) => object.aim(Direction::new(crate::gfx::floor(number))),
            Field::Setting(Property::Visible) => object.is_visible = number != 0.0,
            Field::Setting(property) => self.set(slot, property, Setting::Number(crate::gfx::floor(number)), banks),
            _ => {}
        }
    }

    pub(super) fn changed_config(&mut self, config: &Config, mut changes: Settings, banks: &Banks) -> Arc<Config> {
        if changes.keys().any(super::config::shapes_art) && !self.may_reshape(config) {
            changes.retain(|property, _| !super::config::shapes_art(property));
        }
        let changed = config.with(changes, banks);
        let art = if Arc::ptr_eq(&changed.art, &config.art) { 0 } else { changed.art.cost() };
        self.work += CYCLES_TO_RECONFIGURE + art + changed.list(Property::Path).len() as u64;
        Arc::new(changed)
    }

    /// Changes a setting of one object. It must be of the variant that the property takes.
    pub fn set(&mut self, slot: Slot, property: Property, mut setting: Setting, banks: &Banks) {
        property.range().clamp(&mut setting);
        if let (Property::Speed | Property::Direction | Property::Visible, Setting::Number(number)) =
            (property, &setting)
        {
            return self.write(slot, Field::Setting(property), (*number).into(), banks);
        }
        let old = self.object(slot).config.clone();
        let restarts = matches!(property, Property::Path | Property::Target | Property::Recording);
        if old.given().get(&property) == Some(&setting) && !restarts {
            return;
        }
        let config = self.changed_config(&old, Settings::from([(property, setting)]), banks);
        let object = &mut self.objects[usize::from(slot)];
        let (reel, velocity) =
            (object.animator.forced.map(|reel| &old.art.reels[usize::from(reel)].name), object.total_velocity());
        object.config = config;
        if !Arc::ptr_eq(&old.art, &object.config.art) {
            object.animator.ended = None;
            object.play(reel.and_then(|name| object.config.art.reel(name)));
        }
        if old.movement != object.config.movement {
            if object.speed == old.speed(Property::Speed) {
                object.speed = object.config.speed(Property::Speed);
            }
            (object.velocity, object.drift) = (velocity, pair(0, 0));
            object.restart_movement();
        } else if restarts && matches!(old.movement, Movement::Path | Movement::Echo | Movement::Link) {
            object.restart_movement();
        }
        if object.life == Life::Awake {
            self.room.classify(object, &self.families);
        }
        self.note_change(slot);
    }

    pub fn play(&mut self, slot: Slot, animation: Option<&str>) -> Result<(), Refusal> {
        let object = self.object_mut(slot);
        let missing = |name: &str| {
            let suggestion =
                crate::cart::words::suggestion(name, object.config.art.reels.iter().map(|reel| &*reel.name));
            format!("{:?} has no animation called {name:?}{suggestion}", object.config.kind.name)
        };
        let reel = animation.map(|name| object.config.art.reel(name).ok_or_else(|| missing(name))).transpose()?;
        // Asking in every frame must not keep it on its first picture.
        if object.animator.forced != reel && object.is_alive() {
            object.play(reel);
        }
        Ok(())
    }
}
