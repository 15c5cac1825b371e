//! Which parts of the banks a kind shows, and giving it others.

use crate::cart::property::{Movement, ObjectType, Property};
use crate::cart::{Animation, AnimationFrame, Cart, Image, Kind, Result, Setting, Settings};
use crate::editor::kit::{Layout, Picture, Rect};
use crate::limits::{BANK_SIDE, CHARACTER_SIDE};
use crate::stage::art::Frame;

pub const CELL: i32 = CHARACTER_SIDE as i32;
pub const SIDE: i32 = BANK_SIDE as i32;

#[rustfmt::skip]
pub const MOVEMENT_ICONS: [&str; Movement::ALL.len()] = [
    "movement_static", "movement_mouse", "movement_eight", "movement_car", "movement_platform", "movement_ball",
    "movement_straight", "movement_bullet", "movement_path", "movement_patrol", "movement_grid", "movement_echo",
    "movement_link",
];
pub const TYPE_ICONS: [&str; ObjectType::ALL.len()] =
    ["type_active", "type_counter", "type_score", "type_lives", "type_text", "type_items", "type_map", "film"];

/// The animations that play by themselves, and when.
pub const AUTOMATIC: [(&str, &str); 6] = [
    ("idle", "Shown while it stands still."),
    ("walk", "Shown while it moves."),
    ("jump", "Shown on the way up."),
    ("fall", "Shown on the way down."),
    ("climb", "Shown on a ladder."),
    ("vanish", "Played once when it is destroyed."),
];

/// A part of a bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    pub bank: usize,
    pub part: Rect,
}

pub fn number(levels: &[&Settings], property: Property) -> i32 {
    match levels.iter().find_map(|settings| settings.get(&property)) {
        Some(Setting::Number(number)) => *number,
        _ => property.usual_default(),
    }
}

pub fn pair(levels: &[&Settings], property: Property) -> Option<(i32, i32)> {
    match levels.iter().find_map(|settings| settings.get(&property))? {
        Setting::Numbers(numbers) => Some((*numbers.first()?, *numbers.get(1)?)),
        _ => None,
    }
}

pub fn sort(kind: &Kind) -> ObjectType {
    ObjectType::ALL[number(&[&kind.settings], Property::Type) as usize]
}

impl Cut {
    /// `levels` are the settings that apply, the most particular first.
    pub fn new(sprite: usize, levels: &[&Settings]) -> Cut {
        let Frame { bank, part, .. } = Frame::new(sprite as u16, levels);
        Cut { bank, part }
    }

    pub fn of_frame(kind: &Kind, animation: &Animation, frame: &AnimationFrame) -> Cut {
        Cut::new(frame.sprite.into(), &[&frame.settings, &animation.settings, &kind.settings])
    }

    pub fn of_still(kind: &Kind) -> Option<Cut> {
        Some(Cut::new(number(&[&kind.settings], Property::Sprite).try_into().ok()?, &[&kind.settings]))
    }

    /// What a kind looks like at rest.
    pub fn of_kind(kind: &Kind) -> Option<Cut> {
        Cut::of_still(kind)
            .or_else(|| resting(kind).map(|animation| Cut::of_frame(kind, animation, &animation.frames[0])))
    }

    pub fn sprite(self) -> u16 {
        (self.part.y / CELL * (SIDE / CELL) + self.part.x / CELL) as u16
    }

    fn size_setting(self) -> Setting {
        Setting::Numbers(vec![self.part.width, self.part.height])
    }
}

/// The animation that it shows while it stands still. It has at least one picture.
pub fn resting(kind: &Kind) -> Option<&Animation> {
    let drawn = kind.animations.iter().filter(|animation| !animation.frames.is_empty());
    drawn.min_by_key(|animation| (animation.name != "idle", animation.name != "walk"))
}

/// How far apart sprites of a size lie.
pub fn stride((width, height): (i32, i32)) -> (i32, i32) {
    ((width + CELL - 1) / CELL * CELL, (height + CELL - 1) / CELL * CELL)
}

/// The smallest rectangle around what is drawn in part of an image.
pub fn drawn_part(image: &Image, part: Rect) -> Option<Rect> {
    let is_drawn = |x, y| image.get(x, y).is_some_and(|colour| colour != 0);
    let mut rows = (part.y..part.bottom()).filter(|&y| (part.x..part.right()).any(|x| is_drawn(x, y)));
    let mut columns = (part.x..part.right()).filter(|&x| (part.y..part.bottom()).any(|y| is_drawn(x, y)));
    let (left, top) = (columns.next()?, rows.next()?);
    Some(Rect::from_corners(left, top, columns.next_back().unwrap_or(left), rows.next_back().unwrap_or(top)))
}

/// A kind's icon, for lists and menus.
pub fn portrait(cart: &Cart, kind: &Kind) -> Picture {
    let drawn = |Cut { bank, part }| Some((cart.banks[bank].clone(), drawn_part(&cart.banks[bank].image, part)?));
    match (sort(kind), Cut::of_kind(kind).and_then(drawn)) {
        (ObjectType::Active | ObjectType::Lives, Some((bank, part))) => Picture::Sprite(bank, part),
        (ObjectType::Active, None) => Picture::Colour(number(&[&kind.settings], Property::Colour) as u8),
        (sort, _) => Picture::Icon(TYPE_ICONS[sort as usize]),
    }
}

/// Gives a kind the picture that it shows at rest. Its other animations keep theirs.
pub fn set_picture(kind: &mut Kind, cut: Cut) -> Result<()> {
    if kind.animations.iter().any(|animation| !animation.frames.is_empty()) {
        return set_animation(kind, "idle", 0, &[cut]);
    }
    kind.settings.retain(|property, _| ![Property::Bank, Property::Offset].contains(property));
    kind.settings
        .extend([(Property::Sprite, Setting::Number(cut.sprite().into())), (Property::Size, cut.size_setting())]);
    kind.settings.extend((cut.bank != 0).then_some((Property::Bank, Setting::Number(cut.bank as i32))));
    Ok(())
}

/// Sets the pictures of an animation, which is added if it is new. They are of one size and from one bank.
pub fn set_animation(kind: &mut Kind, name: &str, direction: u8, cuts: &[Cut]) -> Result<()> {
    let Some(&first) = cuts.first() else { return Ok(()) };
    let is_named = |animation: &Animation, name| animation.name == name && animation.direction == direction;
    match Cut::of_still(kind) {
        // A still picture would hide the animations, so it becomes the one for standing still.
        Some(still) => {
            kind.settings.remove(&Property::Sprite);
            if !kind.animations.iter().any(|animation| animation.name == "idle") {
                let frames = vec![AnimationFrame { sprite: still.sprite(), ..AnimationFrame::default() }];
                kind.add_animation(Animation { name: "idle".to_owned(), frames, ..Animation::default() })?;
            }
        }
        None if kind.animations.is_empty() => _ = kind.settings.insert(Property::Size, first.size_setting()),
        None => {}
    }
    if !kind.animations.iter().any(|animation| is_named(animation, name)) {
        kind.add_animation(Animation {
            name: name.to_owned(),
            direction,
            once: name == "vanish",
            ..Animation::default()
        })?;
    }
    let usual = Cut::new(0, &[&kind.settings]);
    for animation in kind.animations.iter_mut().filter(|animation| is_named(animation, name)) {
        animation.frames =
            cuts.iter().map(|cut| AnimationFrame { sprite: cut.sprite(), ..AnimationFrame::default() }).collect();
        let differences = [
            (Property::Bank, Setting::Number(first.bank as i32), first.bank != usual.bank),
            (Property::Size, first.size_setting(), first.size_setting() != usual.size_setting()),
            (Property::Offset, Setting::Numbers(vec![0, 0]), (usual.part.x, usual.part.y) != (0, 0)),
        ];
        for (property, setting, differs) in differences {
            animation.settings.remove(&property);
            animation.settings.extend(differs.then_some((property, setting)));
        }
    }
    Ok(())
}
