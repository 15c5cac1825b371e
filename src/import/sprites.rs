//! Decoded images as sprites, banks and pictures, and animated ones as kinds of object.

use std::sync::Arc;

use image::imageops::thumbnail;
use image::{Rgba, RgbaImage};
use serde::{Deserialize, Serialize};

use super::art::{Art, Piece, Placing, bounds, cut, is_opaque, parts};
use super::merge::Merge;
use super::record::Record;
use super::report::{counted, listed};
use super::{Form, Import, Made, fit_name, holds, palette};
use crate::cart::property::{COMPASS, Property};
use crate::cart::text::{fold, quoted};
use crate::cart::{Animation, AnimationFrame, Kind, Result, Setting, Settings, refuse};
use crate::gfx::Rect;
use crate::limits::{BANK_SIDE, BANKS, CHARACTER_SIDE, PICTURE_HEIGHT, PICTURE_WIDTH, SPRITE_SIDE};

/// The animations that objects show without being told to.
const KNOWN_ANIMATIONS: [&str; 7] = ["idle", "walk", "jump", "fall", "climb", "appear", "vanish"];

const MOST_BANKS_UNASKED: usize = BANKS / 2;

/// The frames of an image file, all of one size.
#[derive(Default)]
pub struct Drawing {
    pub frames: Vec<RgbaImage>,
    /// For each frame, if there are several.
    pub milliseconds: Vec<u32>,
    pub tags: Vec<Tag>,
    /// It becomes a kind of object as well as sprites.
    pub is_kind: bool,
    pub hotspot: Option<(i32, i32)>,
    pub hit_box: Option<Rect>,
}

pub struct Tag {
    pub name: String,
    /// In the order that they are shown.
    pub frames: Vec<usize>,
    pub once: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Imported {
    /// The form that the maker asked for, if any.
    form: Option<String>,
    /// The kind as the file gave it.
    kind: Option<String>,
}

impl Record for Imported {
    const SORT: &str = "image";
}

pub fn described_as(form: Form) -> &'static str {
    ["sprites", "a bank", "a picture", "a palette", "a film"][form as usize]
}

/// The form that the maker has asked for, now or before.
pub fn asked_form(import: &Import) -> Result<Option<Form>> {
    let before = import.recall::<Imported>()?.form;
    Ok(import.options.form.or(Form::ALL.iter().copied().find(|form| before.as_deref() == Some(form.name()))))
}

pub fn remember_form(import: &mut Import, form: Form) -> Result<()> {
    let record = Imported { form: Some(form.name().to_owned()), ..import.recall()? };
    import.remember(&record)
}

/// The same, but it refuses an image that would take most of the banks, unless the maker has said what to do about that.
pub fn chosen_form(import: &Import, (width, height): (u32, u32)) -> Result<Option<Form>> {
    let form = asked_form(import)?;
    let banks = (width as usize).div_ceil(BANK_SIDE) * (height as usize).div_ceil(BANK_SIDE);
    if form.is_none() && banks > MOST_BANKS_UNASKED {
        refuse!(
            "{width}x{height} is too large: a picture is up to {PICTURE_WIDTH}x{PICTURE_HEIGHT} and a bank is \
             {BANK_SIDE}x{BANK_SIDE}. Import it as a picture to shrink it, or as a bank to cut it over several"
        );
    }
    Ok(form)
}

const SPRITE: (usize, usize) = (SPRITE_SIDE, SPRITE_SIDE);
const BANK: (usize, usize) = (BANK_SIDE, BANK_SIDE);
const PICTURE: (usize, usize) = (PICTURE_WIDTH, PICTURE_HEIGHT);

fn fits((width, height): (u32, u32), room: (usize, usize)) -> bool {
    width as usize <= room.0 && height as usize <= room.1
}

pub fn import(import: &mut Import, mut drawing: Drawing, asked: Option<Form>) -> Result<()> {
    let (mut art, key) = (Art::recall(import)?, import.family.replace('-', "/") + &fold(&import.name));
    let size = drawing.frames[0].dimensions();
    let is_in_characters = [size.0, size.1].iter().all(|side| (*side as usize).is_multiple_of(CHARACTER_SIDE));
    let was_picture = art.pictures.contains_key(&key) || import.cart.picture(&import.name).is_some();
    let stays_in_bank = import.options.bank.is_some() || art.pieces.contains_key(&key);
    let form = asked.unwrap_or(match () {
        _ if drawing.frames.len() > 1 => Form::Sprites,
        _ if fits(size, PICTURE) && was_picture && !stays_in_bank => Form::Picture,
        _ if fits(size, SPRITE) => Form::Sprites,
        _ if !fits(size, PICTURE) || (fits(size, BANK) && is_in_characters) || stays_in_bank => Form::Bank,
        _ => Form::Picture,
    });
    import.report.form = Some(form);
    if form != Form::Sprites && drawing.frames.len() > 1 {
        import.report.note(format!("only its first frame became {}", described_as(form)));
        drawing.frames.truncate(1);
    }
    if form == Form::Palette {
        let colours = drawing.frames[0].pixels().filter(|pixel| is_opaque(pixel));
        return palette::import_own(import, colours.map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect());
    }
    if !drawing.frames.iter().flat_map(RgbaImage::pixels).any(is_opaque) {
        import.report.note("there is nothing to see in it: every pixel is transparent");
    }
    let mut record = Imported { form: asked.map(|form| form.name().to_owned()), ..import.recall()? };
    if form == Form::Picture {
        as_picture(import, &mut art, &key, &drawing.frames[0]);
    } else {
        import.report.is_update = art.pieces.contains_key(&key);
        match form {
            Form::Bank => as_bank(import, &mut art, &key, &drawing.frames[0])?,
            _ => as_sprites(import, &mut art, &key, drawing, &mut record)?,
        }
    }
    import.remember(&record)?;
    import.remember(&art)
}

fn as_picture(import: &mut Import, art: &mut Art, key: &str, image: &RgbaImage) {
    let (width, height) = image.dimensions();
    let shrunk = (!fits((width, height), PICTURE)).then(|| {
        let scale = (PICTURE_WIDTH as f64 / f64::from(width)).min(PICTURE_HEIGHT as f64 / f64::from(height));
        let [across, down] = [width, height].map(|side| (f64::from(side) * scale).round().max(1.0) as u32);
        import.report.note(format!("it was shrunk from {width}x{height} to fit a picture"));
        shrink(image, across, down)
    });
    let image = shrunk.as_ref().unwrap_or(image);
    import.report.is_update = art.pictures.contains_key(key);
    let name = art.place_picture(import, key, &import.name.clone(), true);
    let is_new = import.report.is_update || import.cart.picture(&name).is_none();
    let verb = if is_new { import.report.verb() } else { "replaced" };
    import.report.say(format!("{verb} the picture {}, of {}x{}", quoted(&name), image.width(), image.height()));
    import.report.made = Some(Made::Picture(name));
    import.paint(
        art.pictures.get_mut(key).into_iter().map(|picture| picture.job(image)).collect(),
        &[],
        &mut art.colours,
    );
}

/// A pixel counts for as much as it is opaque, or the unseen colour of transparent ones would fringe the rest.
fn shrink(image: &RgbaImage, width: u32, height: u32) -> RgbaImage {
    if image.pixels().all(|pixel| pixel[3] == u8::MAX) {
        return thumbnail(image, width, height);
    }
    let scale = |image: &mut RgbaImage, by: fn(u32, u32) -> u32| {
        for Rgba([levels @ .., alpha]) in image.pixels_mut() {
            *levels = levels.map(|level| by(level.into(), (*alpha).into()).min(255) as u8);
        }
    };
    let mut weighted = image.clone();
    scale(&mut weighted, |level, alpha| (level * alpha + 127) / 255);
    let mut shrunk = thumbnail(&weighted, width, height);
    scale(&mut shrunk, |level, alpha| (level * 255 + alpha / 2) / alpha.max(1));
    shrunk
}

fn as_bank(import: &mut Import, art: &mut Art, key: &str, image: &RgbaImage) -> Result<()> {
    let sheets: Vec<RgbaImage> = parts(bounds(image), BANK).map(|part| cut(image, part)).collect();
    match import.options.bank {
        Some(bank) => art.place_over(import, key, &sheets, bank)?,
        None => art.place(import, key, &sheets, Placing::Sheet)?,
    }
    if sheets.len() > 1 {
        import
            .report
            .note(format!("it was cut into {} parts that each fit a bank, across and then down", sheets.len()));
    }
    for piece in &art.pieces[key] {
        let (Rect { width, height, .. }, verb) = (piece.rect(), import.report.verb());
        import.report.say(format!(
            "{verb} a sheet of {width}x{height} in bank {}, from sprite {}",
            piece.bank,
            piece.sprite()
        ));
    }
    paint_pieces(import, art, key, &sheets);
    Ok(())
}

fn paint_pieces(import: &mut Import, art: &mut Art, key: &str, images: &[RgbaImage]) {
    let pieces = art.pieces.get_mut(key).expect("they have just been placed");
    import.report.made = Some(Made::Sprite { bank: pieces[0].bank, sprite: pieces[0].sprite() });
    import.paint(pieces.iter_mut().zip(images).map(|(piece, image)| piece.job(image)).collect(), &[], &mut art.colours);
}

fn as_sprites(
    import: &mut Import,
    art: &mut Art,
    key: &str,
    mut drawing: Drawing,
    record: &mut Imported,
) -> Result<()> {
    if drawing.frames.len() > 1 && !fits(drawing.frames[0].dimensions(), SPRITE) {
        trim(import, &mut drawing);
    }
    let (width, height) = drawing.frames[0].dimensions();
    art.place(import, key, &drawing.frames, Placing::Anywhere)?;
    let pieces = art.pieces[key].clone();
    for pieces in pieces.chunk_by(|a, b| a.bank == b.bank) {
        let numbers = listed(&pieces.iter().map(|piece| piece.sprite().to_string()).collect::<Vec<_>>());
        let (verb, count, bank) = (import.report.verb(), counted(pieces.len(), "sprite"), pieces[0].bank);
        import.report.say(format!("{verb} {count} of {width}x{height} in bank {bank}, at {numbers}"));
    }
    paint_pieces(import, art, key, &drawing.frames);
    if drawing.is_kind && !fits((width, height), SPRITE) {
        import.report.note(format!(
            "no kind of object was made of it, since an object's art is up to {SPRITE_SIDE}x{SPRITE_SIDE}"
        ));
    } else if drawing.is_kind || (record.kind.is_some() && fits((width, height), SPRITE)) {
        let kind = kind_of(import, &drawing, &pieces)?;
        let before = record.kind.replace(kind.write()).and_then(|text| Kind::read(&text).ok());
        merge_kind(import, before, kind);
    }
    Ok(())
}

/// Cuts off the border that is empty in every frame.
fn trim(import: &mut Import, drawing: &mut Drawing) {
    let drawn = drawing.frames.iter().flat_map(RgbaImage::enumerate_pixels).filter(|(_, _, pixel)| is_opaque(pixel));
    let corners = drawn.map(|(x, y, _)| [x as i32, y as i32, x as i32, y as i32]);
    let corners = corners.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
    let (whole, area) =
        (bounds(&drawing.frames[0]), corners.map(|[x0, y0, x1, y1]| Rect::from_corners(x0, y0, x1, y1)));
    let Some(area) = area.filter(|area| *area != whole) else { return };
    import.report.note(format!("its empty border was cut off, from {}x{}", whole.width, whole.height));
    drawing.frames.iter_mut().for_each(|frame| *frame = cut(frame, area));
    drawing.hotspot = drawing.hotspot.map(|(x, y)| (x - area.x, y - area.y));
    drawing.hit_box = drawing.hit_box.map(|part| Rect { x: part.x - area.x, y: part.y - area.y, ..part });
}

fn kind_of(import: &mut Import, drawing: &Drawing, pieces: &[Piece]) -> Result<Kind> {
    let mut kind = Kind { name: import.name.clone(), ..Kind::default() };
    let Rect { width, height, .. } = pieces[0].rect();
    kind.settings.insert(Property::Bank, Setting::Number(pieces[0].bank as i32));
    let numbers = [
        (Property::Size, Some(vec![width, height])),
        (Property::Hotspot, drawing.hotspot.map(|(x, y)| vec![x, y])),
        (Property::Box, drawing.hit_box.map(|part| vec![part.x, part.y, part.width, part.height])),
    ];
    for (property, numbers) in numbers {
        let Some(mut setting) = numbers.map(Setting::Numbers) else { continue };
        property.range().clamp(&mut setting);
        kind.settings.insert(property, setting);
    }
    let everything = [Tag { name: "idle".to_owned(), frames: (0..pieces.len()).collect(), once: false }];
    for tag in if drawing.tags.is_empty() { &everything } else { &drawing.tags[..] } {
        let (name, direction) = animation_name(&tag.name);
        let is_taken =
            |name: &str| kind.animations.iter().any(|other| (&*other.name, other.direction) == (name, direction));
        let name = super::unused_name(&name, is_taken);
        if name != tag.name {
            let facing = COMPASS[usize::from(direction) / 4];
            import.report.note(format!(
                "the tag {} is the animation {}, facing {facing}",
                quoted(&tag.name),
                quoted(&name)
            ));
        }
        let timed = tag.frames.iter().filter_map(|frame| drawing.milliseconds.get(*frame).copied());
        let holds = holds(timed.filter(|_| pieces.len() > 1), &mut import.report);
        let hold = |hold: u16| (Property::Hold, Setting::Number(hold.into()));
        let settings = holds.first().map(|first| hold(*first)).into_iter().collect();
        kind.add_animation(Animation { name, direction, once: tag.once, settings, frames: Vec::new() })?;
        for (index, piece) in tag.frames.iter().map(|frame| &pieces[*frame]).enumerate() {
            let mut settings = Settings::new();
            settings.extend(holds.get(index).filter(|own| **own != holds[0]).map(|own| hold(*own)));
            settings
                .extend((piece.bank != pieces[0].bank).then_some((Property::Bank, Setting::Number(piece.bank as i32))));
            kind.add_frame(AnimationFrame { sprite: piece.sprite() as u16, settings })?;
        }
    }
    Ok(kind)
}

/// `Walk` and `walk_left` are spelt so that objects know them. Any other name stays as it is.
fn animation_name(tag: &str) -> (String, u8) {
    let plain = tag.trim().to_lowercase().replace([' ', '-'], "_");
    let (name, way) = plain.split_once('_').unwrap_or((&plain, COMPASS[0]));
    match COMPASS.iter().position(|known| *known == way).filter(|_| KNOWN_ANIMATIONS.contains(&name)) {
        Some(point) => (name.to_owned(), 4 * point as u8),
        None => (fit_name(tag), 0),
    }
}

fn merge_kind(import: &mut Import, before: Option<Kind>, file: Kind) {
    let kinds = &mut import.cart.kinds;
    let is_renamed = |kind: &Arc<Kind>| {
        let first = |kind: &Kind| {
            (kind.settings.get(&Property::Bank).cloned(), kind.animations.first().map(|first| first.frames.clone()))
        };
        before.as_ref().is_some_and(|before| first(before) == first(kind))
    };
    let named = kinds.iter().position(|kind| fold(&kind.name) == fold(&file.name));
    let found = named.or_else(|| kinds.iter().position(is_renamed));
    let index = found.unwrap_or(kinds.len());
    match found {
        None => kinds.push(file.into()),
        Some(_) => {
            let (kind, mut merge) = (Arc::make_mut(&mut kinds[index]), Merge::default());
            let before = before.filter(|_| import.report.is_update).unwrap_or_else(|| make_way(kind, &file));
            merge.map(&before.settings, &mut kind.settings, &file.settings);
            merge_animations(&mut merge, &before.animations, &mut kind.animations, &file.animations);
            merge.tell("setting or animation", &mut import.report);
        }
    }
    let (kind, verb) = (&import.cart.kinds[index], if found.is_some() { "updated" } else { "added" });
    let names = listed(&kind.animation_names().into_iter().map(quoted).collect::<Vec<_>>());
    import.report.say(format!("{verb} the kind {}, with the animations {names}", quoted(&kind.name)));
    import.report.made = Some(Made::Kind(index));
}

/// Readies a kind that was made some other way for its new art, and gives the parts of it that the file replaces.
fn make_way(kind: &mut Kind, file: &Kind) -> Kind {
    if kind.settings.remove(&Property::Sprite).is_none() && kind.animations.is_empty() {
        // A map's markers are hidden only for want of art.
        kind.settings.remove(&Property::Visible);
    }
    let is_replaced = |animation: &Animation| file.animation_names().contains(&&*animation.name);
    for animation in kind.animations.iter_mut().filter(|animation| !is_replaced(animation)) {
        let frame = crate::stage::art::Frame::new(0, &[&animation.settings, &kind.settings]);
        animation.settings.insert(Property::Bank, Setting::Number(frame.bank as i32));
        animation.settings.insert(Property::Size, Setting::Numbers(vec![frame.part.width, frame.part.height]));
        animation.settings.insert(Property::Offset, Setting::Numbers(vec![frame.part.x, frame.part.y]));
    }
    kind.settings.remove(&Property::Offset);
    let mut replaced = kind.clone();
    replaced.settings.retain(|property, _| file.settings.contains_key(property));
    replaced.animations.retain(is_replaced);
    replaced
}

/// An animation that both have changed is merged part by part, so a hot spot outlives a new frame.
fn merge_animations(merge: &mut Merge, before: &[Animation], console: &mut Vec<Animation>, file: &[Animation]) {
    let key = |animation: &Animation| (animation.name.clone(), animation.direction);
    let (mut before, mut file) = (before.to_vec(), file.to_vec());
    for new in &mut file {
        let old = before.iter_mut().find(|old| key(old) == key(new));
        let Some((old, own)) = old.zip(console.iter().find(|own| key(own) == key(new))) else { continue };
        let mut settings = own.settings.clone();
        merge.map(&old.settings, &mut settings, &new.settings);
        let mut frames = merge.pick(&old.frames, own.frames.clone(), new.frames.clone());
        for frame in frames.iter_mut().filter(|_| old.frames != new.frames) {
            let drawn =
                own.frames.iter().find(|own| own.sprite == frame.sprite).into_iter().flat_map(|own| &own.settings);
            let points = drawn.filter(|(property, _)| matches!(property, Property::Hotspot | Property::ActionPoint));
            frame.settings.extend(points.map(|(property, setting)| (*property, setting.clone())));
        }
        *new = Animation { once: merge.pick(&old.once, own.once, new.once), settings, frames, ..own.clone() };
        *old = own.clone();
    }
    merge.list(&before, console, &file, key);
}
