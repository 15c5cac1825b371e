//! A kind's animations as the timeline sees and changes them.

use std::sync::Arc;

use super::sheet::sprite_at;
use crate::cart::property::Property;
use crate::cart::{Animation, AnimationFrame, Cart, Kind, Result, Setting, refuse};
use crate::editor::easel::pixels;
use crate::editor::kit::{Layout, Rect, sprite_part};
use crate::limits::{BANK_CHARACTERS, BANK_SIDE, CHARACTER_SIDE, SPRITE_SIDE};
pub use crate::stage::art::Frame;

const CHARACTER: i32 = CHARACTER_SIDE as i32;

/// The animations that movements choose by themselves, and that a kind's still `sprite` hides.
pub const GAITS: [&str; 5] = ["idle", "walk", "jump", "fall", "climb"];

/// Which frame of which animation of which kind.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub kind: usize,
    pub animation: usize,
    pub frame: usize,
}

pub fn still_sprite(kind: &Kind) -> Option<u16> {
    match kind.settings.get(&Property::Sprite)? {
        Setting::Number(sprite) => u16::try_from(*sprite).ok(),
        _ => None,
    }
}

pub fn of<'a>(kind: &'a Kind, animation: &'a Animation) -> impl Iterator<Item = Frame> + 'a {
    animation
        .frames
        .iter()
        .map(|frame| Frame::new(frame.sprite, &[&frame.settings, &animation.settings, &kind.settings]))
}

/// Everything that a kind shows, starting with its still sprite if it has one.
pub fn all(kind: &Kind) -> impl Iterator<Item = Frame> {
    let still = still_sprite(kind).map(|sprite| Frame::new(sprite, &[&kind.settings]));
    still.into_iter().chain(kind.animations.iter().flat_map(|animation| of(kind, animation)))
}

/// Which frame shows so long after the start, and for how much longer. One that plays once rests before it repeats.
pub fn playing(frames: &[Frame], is_once: bool, time: u64) -> (usize, u64) {
    const REST: u64 = 45;
    let length = frames.iter().map(|frame| frame.hold as u64).sum::<u64>() + if is_once { REST } else { 0 };
    let (time, mut end) = (time % length.max(1), 0);
    for (index, frame) in frames.iter().enumerate() {
        end += frame.hold as u64;
        if time < end {
            return (index, end - time);
        }
    }
    (frames.len().saturating_sub(1), length - time)
}

/// Has a kind show a part of a bank.
pub fn give_sprite(kind: &mut Kind, bank: usize, part: Rect) {
    let side = |pixels: i32| pixels.min(SPRITE_SIDE as i32);
    kind.settings.insert(Property::Sprite, Setting::Number(sprite_at(part) as i32));
    kind.settings.insert(Property::Size, Setting::Numbers(vec![side(part.width), side(part.height)]));
    kind.settings.retain(|property, _| ![Property::Bank, Property::Offset].contains(property));
    let offset = vec![part.x % CHARACTER, part.y % CHARACTER];
    kind.settings.extend((offset != [0, 0]).then_some((Property::Offset, Setting::Numbers(offset))));
    kind.settings.extend((bank > 0).then_some((Property::Bank, Setting::Number(bank as i32))));
}

/// Makes a kind's still sprite its idle animation, so that it hides no others.
pub fn wake(kind: &mut Kind) -> Result<()> {
    let Some(sprite) = still_sprite(kind) else { return Ok(()) };
    kind.settings.remove(&Property::Sprite);
    if kind.animation_names().contains(&GAITS[0]) {
        return Ok(());
    }
    let frames = vec![AnimationFrame { sprite, ..AnimationFrame::default() }];
    kind.add_animation(Animation { name: GAITS[0].to_owned(), frames, ..Animation::default() })
}

impl Place {
    pub fn animation_mut(self, cart: &mut Cart) -> &mut Animation {
        &mut Arc::make_mut(&mut cart.kinds[self.kind]).animations[self.animation]
    }

    /// A frame like this one, with a copy of its pixels in an unused part of its bank.
    pub fn copied(self, cart: &mut Cart) -> Result<AnimationFrame> {
        let kind = cart.kinds[self.kind].clone();
        let animation = &kind.animations[self.animation];
        let original = animation.frames.get(self.frame).cloned().unwrap_or_default();
        let shown = Frame::new(original.sprite, &[&original.settings, &animation.settings, &kind.settings]);
        let Some(part) = unused_part(cart, shown) else {
            refuse!("bank {} has no empty place for another frame of this size", shown.bank)
        };
        let image = &mut Arc::make_mut(&mut cart.banks[shown.bank]).image;
        pixels::put(image, &pixels::crop(image, shown.part), (part.x, part.y));
        Ok(AnimationFrame { sprite: sprite_at(part) as u16, ..original })
    }

    /// Adds an animation that starts with a copy of this frame, and gives its index.
    pub fn branch(self, cart: &mut Cart, name: &str, direction: u8) -> Result<usize> {
        let frames = vec![self.copied(cart)?];
        let kind = Arc::make_mut(&mut cart.kinds[self.kind]);
        let model = &kind.animations[self.animation];
        let (once, settings) = (if model.name == name { model.once } else { name == "vanish" }, model.settings.clone());
        kind.add_animation(Animation { name: name.to_owned(), direction, once, settings, frames })?;
        let index = kind.animations.len() - 1;
        if GAITS.contains(&name) {
            wake(kind)?;
        }
        Ok(index)
    }

    /// Sets something for this frame alone, or for all: a hold for the animation, and a spot for the whole kind.
    pub fn set(self, cart: &mut Cart, property: Property, setting: Setting, is_for_frame: bool) {
        let Kind { settings, animations, .. } = Arc::make_mut(&mut cart.kinds[self.kind]);
        let (target, below) = match property {
            _ if is_for_frame => (&mut animations[self.animation].frames[self.frame].settings, &mut [][..]),
            Property::Hold => {
                let Animation { settings, frames, .. } = &mut animations[self.animation];
                frames.iter_mut().for_each(|frame| _ = frame.settings.remove(&property));
                (settings, &mut [][..])
            }
            _ => (settings, &mut animations[..]),
        };
        target.insert(property, setting);
        for Animation { settings, frames, .. } in below {
            settings.remove(&property);
            frames.iter_mut().for_each(|frame| _ = frame.settings.remove(&property));
        }
    }
}

/// The next place after a frame that is in step with it, and that is blank and in no kind's art.
fn unused_part(cart: &Cart, frame: Frame) -> Option<Rect> {
    let (bank, Frame { part, .. }) = (&cart.banks[frame.bank], frame);
    let shown = cart.kinds.iter().flat_map(|kind| all(kind)).filter(|other| other.bank == frame.bank);
    let mut is_taken = crate::gfx::Canvas::new(BANK_SIDE, BANK_SIDE);
    shown.for_each(|other| is_taken.fill_rect(other.part, 1));
    let in_step = |at: i32, from: i32, side: i32| (at - from) % ((side + CHARACTER - 1) / CHARACTER * CHARACTER) == 0;
    let start = sprite_at(part);
    let places = (1..BANK_CHARACTERS).map(|ahead| (start + ahead) % BANK_CHARACTERS).filter(|&sprite| sprite > 0);
    places.map(|sprite| sprite_part(sprite, frame.size()).moved(part.x % CHARACTER, part.y % CHARACTER)).find(
        |&place| {
            let is_inside = place.intersection(bank.image.bounds()) == place;
            let is_in_step = in_step(place.x, part.x, part.width) && in_step(place.y, part.y, part.height);
            is_inside && is_in_step && pixels::is_blank(&bank.image, place) && pixels::is_blank(is_taken.image(), place)
        },
    )
}
