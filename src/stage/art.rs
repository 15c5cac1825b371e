//! A kind's pictures, made ready to play: masks cut, and every direction and gait given its fallback.

use super::Banks;
use super::space::{Axis, Bounds, Direction, Pixel, pair};
use crate::cart::property::Property;
use crate::cart::{Animation, AnimationFrame, Setting, Settings};
use crate::gfx::{Image, Rect, sprite_part};
use crate::limits::{CHARACTER_SIDE, DIRECTIONS};

/// What a movement is doing, which chooses an animation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gait {
    #[default]
    Idle,
    Walk,
    Jump,
    Fall,
    Climb,
    /// Still, on a ladder.
    Cling,
}

impl Gait {
    pub const ALL: [Gait; 6] = [Gait::Idle, Gait::Walk, Gait::Jump, Gait::Fall, Gait::Climb, Gait::Cling];

    /// The animations that it takes, best first, and whether each is shown standing still.
    fn choices(self) -> &'static [(&'static str, bool)] {
        match self {
            Gait::Idle => &[("idle", false), ("walk", true)],
            Gait::Walk => &[("walk", false), ("idle", false)],
            Gait::Jump => &[("jump", false), ("walk", true), ("idle", false)],
            Gait::Fall => &[("fall", false), ("jump", false), ("walk", true), ("idle", false)],
            Gait::Climb => &[("climb", false), ("walk", false), ("idle", false)],
            Gait::Cling => &[("climb", true), ("idle", false), ("walk", true)],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Picture {
    /// The bank and the part of it, or `None` for a plain box.
    pub source: Option<(usize, Rect)>,
    pub size: Pixel,
    pub hotspot: Pixel,
    pub action_point: Pixel,
    pub hold: u16,
    /// A word for each row, with bit 0 at the left.
    mask: Vec<u64>,
}

/// A picture as it is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    pub picture: u16,
    pub mirrored: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Sequence {
    pub first: u16,
    pub length: u16,
    pub once: bool,
    pub mirrored: bool,
}

#[derive(Clone, Debug)]
pub struct Reel {
    pub name: String,
    /// By direction, then by whether the object last faced left.
    sequences: [[Sequence; 2]; DIRECTIONS],
}

#[derive(Clone, Debug)]
pub struct Art {
    /// Never empty.
    pub pictures: Vec<Picture>,
    /// Never empty.
    pub reels: Vec<Reel>,
    /// For each gait, its reel and whether that stands still.
    pub by_gait: [(u8, bool); Gait::ALL.len()],
    /// From the hot spot. It is the same for every picture, so that none can snag on a wall.
    pub body: Bounds,
}

impl Art {
    pub fn new(settings: &Settings, animations: &[Animation], banks: &Banks) -> Art {
        let sprite = number(&[settings], Property::Sprite).and_then(|sprite| u16::try_from(sprite).ok());
        let mut shown: Vec<&Animation> = animations.iter().filter(|animation| !animation.frames.is_empty()).collect();
        let is_plain = sprite.is_none() && shown.is_empty();
        let frames = vec![AnimationFrame { sprite: sprite.unwrap_or(0), ..AnimationFrame::default() }];
        let still = Animation { name: "idle".to_owned(), frames, ..Animation::default() };
        if is_plain || sprite.is_some() {
            shown.retain(|animation| !Gait::ALL.iter().any(|gait| gait.choices()[0].0 == animation.name));
            shown.insert(0, &still);
        }

        let (mut pictures, mut drawn) = (Vec::new(), Vec::new());
        for animation in &shown {
            let (first, length) = (pictures.len() as u16, animation.frames.len() as u16);
            drawn.push((*animation, Sequence { first, length, once: animation.once, mirrored: false }));
            for frame in &animation.frames {
                let levels = [&frame.settings, &animation.settings, settings];
                pictures.push(Picture::new(Some(frame.sprite).filter(|_| !is_plain), &levels, banks));
            }
        }
        let mut reels: Vec<Reel> = Vec::new();
        for Animation { name, .. } in shown {
            if !reels.iter().any(|reel| reel.name == *name) {
                reels.push(Reel::new(name, &drawn, number(&[settings], Property::Mirror) != Some(0)));
            }
        }
        let find =
            |&(name, still): &(&str, bool)| Some((reels.iter().position(|reel| reel.name == name)? as u8, still));
        let by_gait = Gait::ALL.map(|gait| gait.choices().iter().find_map(find).unwrap_or_default());

        let first = &pictures[usize::from(reels[usize::from(by_gait[0].0)].sequence(Direction::RIGHT, false).first)];
        let body = match numbers(&[settings], Property::Box) {
            Some(&[x, y, width, height]) => Bounds::new(pair(x, y), pair(width.max(1), height.max(1))),
            _ => first.opaque_part(),
        };
        Art { body: body.shifted(-first.hotspot), pictures, reels, by_gait }
    }

    pub fn reel(&self, name: &str) -> Option<u8> {
        self.reels.iter().position(|reel| reel.name == name).map(|index| index as u8)
    }

    /// A look from before the art was changed gives the first picture.
    #[inline]
    pub fn picture(&self, look: Look) -> &Picture {
        self.pictures.get(usize::from(look.picture)).unwrap_or(&self.pictures[0])
    }

    /// About how many cycles it took to make.
    pub fn cost(&self) -> u64 {
        let pixels: i32 = self.pictures.iter().map(|picture| 64 + picture.size.x * picture.size.y).sum();
        pixels as u64 / 2 + 200 * self.reels.len() as u64
    }

    pub(super) fn bytes(&self) -> usize {
        let masks: usize = self.pictures.iter().map(|picture| size_of_val(&*picture.mask)).sum();
        masks + size_of_val(&*self.pictures) + size_of_val(&*self.reels)
    }
}

impl Reel {
    /// Each direction takes the nearest that is drawn, or the mirror image of one. Ties keep to the side last faced.
    fn new(name: &str, drawn: &[(&Animation, Sequence)], mirrors: bool) -> Reel {
        let own = drawn.iter().filter(|(animation, _)| animation.name == name);
        let mut choices: Vec<_> =
            own.map(|(animation, sequence)| (Direction::new(animation.direction.into()), *sequence)).collect();
        for index in 0..if mirrors { choices.len() } else { 0 } {
            let (direction, sequence) = choices[index];
            choices.push((direction.reflected(Axis::X), Sequence { mirrored: true, ..sequence }));
        }
        let nearest = |wanted: Direction, faces_left: bool| {
            let fault = |(direction, _): &&(Direction, Sequence)| {
                (wanted.steps_to(*direction).abs(), direction.is_leftward() != Some(faces_left))
            };
            choices.iter().min_by_key(fault).expect("a reel is made for a name that is drawn").1
        };
        let sequences =
            std::array::from_fn(|number| [false, true].map(|left| nearest(Direction::new(number as i32), left)));
        Reel { name: name.to_owned(), sequences }
    }

    #[inline]
    pub fn sequence(&self, direction: Direction, faces_left: bool) -> Sequence {
        self.sequences[direction.number() as usize % DIRECTIONS][usize::from(faces_left)]
    }
}

/// A frame, with what it takes from its animation and its kind.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub bank: usize,
    pub part: Rect,
    pub hold: i32,
    pub hotspot: (i32, i32),
    pub action_point: (i32, i32),
}

impl Frame {
    /// `levels` are the settings that apply, the most particular first.
    pub fn new(sprite: u16, levels: &[&Settings]) -> Frame {
        const SIDE: i32 = CHARACTER_SIDE as i32;
        let point =
            |property| numbers(levels, property).and_then(|numbers| Some((*numbers.first()?, *numbers.get(1)?)));
        let (width, height) = point(Property::Size).unwrap_or((SIDE, SIDE));
        let (part, (x, y)) = (sprite_part(sprite.into(), (width, height)), point(Property::Offset).unwrap_or_default());
        let hotspot = point(Property::Hotspot).unwrap_or((width / 2, height / 2));
        Frame {
            bank: number(levels, Property::Bank).unwrap_or(0) as usize,
            part: Rect { x: part.x + x, y: part.y + y, ..part },
            hold: number(levels, Property::Hold).unwrap_or(Property::Hold.usual_default()),
            hotspot,
            action_point: point(Property::ActionPoint).unwrap_or(hotspot),
        }
    }

    pub fn size(&self) -> (i32, i32) {
        (self.part.width, self.part.height)
    }
}

/// A bit for each pixel that is not clear, in one row of a part that may overhang the image.
fn mask_row(image: &Image, part: Rect, y: i32) -> u64 {
    let seen = Rect { y: part.y + y, height: 1, ..part }.intersection(image.bounds());
    if seen.is_empty() {
        return 0;
    }
    let mut pixels = [0; 64];
    pixels[(seen.x - part.x) as usize..][..seen.width as usize]
        .copy_from_slice(&image.row(seen.y as usize)[seen.x as usize..][..seen.width as usize]);
    // The product gathers the lowest bit of each of eight bytes into the top one.
    let gather = |eight: &[u8; 8]| {
        u64::from_le_bytes(eight.map(|pixel| (pixel != 0).into())).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    pixels[..(part.width as usize).next_multiple_of(8)]
        .as_chunks()
        .0
        .iter()
        .rfold(0, |row, eight| row << 8 | gather(eight))
}

impl Picture {
    /// Without a sprite it is a plain box.
    fn new(sprite: Option<u16>, levels: &[&Settings], banks: &Banks) -> Picture {
        let frame = Frame::new(sprite.unwrap_or(0), levels);
        let source = sprite.map(|_| (frame.bank, frame.part));
        let [size, hotspot, action_point] = [frame.size(), frame.hotspot, frame.action_point].map(|(x, y)| pair(x, y));
        let row = |y| source.map_or(u64::MAX >> (64 - size.x), |(bank, part)| mask_row(&banks[bank].image, part, y));
        let mask = (0..size.y).map(row).collect();
        Picture { source, size, hotspot, action_point, hold: frame.hold as u16, mask }
    }

    /// All of it, if nothing is drawn there.
    fn opaque_part(&self) -> Bounds {
        let columns = self.mask.iter().fold(0, |all, row| all | row);
        match (self.mask.iter().position(|row| *row != 0), self.mask.iter().rposition(|row| *row != 0)) {
            (Some(top), Some(bottom)) => Bounds {
                low: pair(columns.trailing_zeros() as i32, top as i32),
                high: pair(64 - columns.leading_zeros() as i32, bottom as i32 + 1),
            },
            _ => Bounds::new(pair(0, 0), self.size),
        }
    }

    /// Where it is drawn, from the hot spot.
    #[inline]
    pub fn bounds(&self, mirrored: bool) -> Bounds {
        let left = if mirrored { self.size.x - self.hotspot.x } else { self.hotspot.x };
        Bounds::new(-pair(left, self.hotspot.y), self.size)
    }

    /// A bit for each opaque pixel of a row, from `start` onwards.
    #[inline]
    pub fn mask_from(&self, start: Pixel, mirrored: bool) -> u64 {
        let row = self.mask.get(start.y as usize).copied().unwrap_or(0);
        let row = if mirrored { row.reverse_bits() >> (64 - self.size.x) } else { row };
        row.checked_shr(start.x as u32).unwrap_or(0)
    }
}

fn number(levels: &[&Settings], property: Property) -> Option<i32> {
    levels.iter().find_map(|settings| match settings.get(&property)? {
        Setting::Number(number) => Some(*number),
        _ => None,
    })
}

fn numbers<'a>(levels: &[&'a Settings], property: Property) -> Option<&'a [i32]> {
    levels.iter().find_map(|settings| match settings.get(&property)? {
        Setting::Numbers(numbers) => Some(&numbers[..]),
        _ => None,
    })
}
