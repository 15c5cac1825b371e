//! Tilesets, and the other files that a map names.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use image::RgbaImage;
use serde_json::Value;

use super::document::{self, Node, Properties, as_number, colour, plain_name, settings_of};
use super::{EXPORTED, identity};
use crate::cart::text::quoted;
use crate::cart::{Bank, Result, Tile, refuse};
use crate::gfx::Rect;
use crate::import::art::{Art, bounds, cut, is_opaque, pixels_of};
use crate::import::bitmap::Format;
use crate::import::record::fingerprint;
use crate::import::{Import, fit_name, holds};
use crate::limits::{BANKS, IMPORTED_PIXELS, Limit, TILE_FRAMES, described};

/// The top four bits of a global id say how the tile is flipped.
pub const ID_BITS: u32 = 28;
pub const FLIP_X: u8 = 8;
pub const FLIP_Y: u8 = 4;
pub const FLIP_DIAGONAL: u8 = 2;
/// Each with the console's.
pub const FLIPS: [(u8, u16); 3] =
    [(FLIP_X, Tile::FLIP_X), (FLIP_Y, Tile::FLIP_Y), (FLIP_DIAGONAL, Tile::FLIP_DIAGONAL)];

#[derive(Default)]
pub struct Tileset {
    /// As the file has it.
    pub title: String,
    /// Tells it from every other tileset in the cart.
    pub name: String,
    pub tile_size: (i32, i32),
    /// One more than its highest id.
    pub count: u32,
    pub offset: (i32, i32),
    /// Which point of a tile an object's position means, in halves of its width and height.
    pub anchor: (i32, i32),
    /// Tiles are scaled to the map's grid, and whether they then keep their shape.
    pub fits_grid: Option<bool>,
    /// The bank that it was exported from, and whether its image is still as it was.
    pub exported: Option<(usize, bool)>,
    sheet: Option<Sheet>,
    pub tiles: BTreeMap<u32, Details>,
}

struct Sheet {
    image: Rc<RgbaImage>,
    margin: i32,
    spacing: i32,
    columns: u32,
}

#[derive(Default)]
pub struct Details {
    /// In a collection of images.
    art: Option<(Rc<RgbaImage>, Rect)>,
    pub flags: u8,
    pub animation: Vec<(u32, u16)>,
    pub class: String,
    pub properties: Properties,
}

impl Tileset {
    /// One tile, for an image layer that has to lie between tile layers.
    pub fn of_image(name: String, image: Rc<RgbaImage>) -> Tileset {
        let details = Details { art: Some((image.clone(), bounds(&image))), ..Details::default() };
        Tileset { title: name.clone(), name, count: 1, tiles: BTreeMap::from([(0, details)]), ..Tileset::default() }
    }

    pub fn art(&self, id: u32) -> Option<(&RgbaImage, Rect)> {
        let Some(Sheet { image, margin, spacing, columns }) = &self.sheet else {
            return self.tiles.get(&id)?.art.as_ref().map(|(image, part)| (&**image, *part));
        };
        let (width, height) = self.tile_size;
        let corner = |index: u32, side: i32| margin + index as i32 * (side + spacing);
        (id < self.count)
            .then(|| (&**image, Rect::new(corner(id % columns, width), corner(id / columns, height), width, height)))
    }

    /// The ids of its tiles that are of a size.
    pub fn ids(&self, size: (i32, i32)) -> Vec<u32> {
        let all: Vec<u32> =
            if self.sheet.is_some() { (0..self.count).collect() } else { self.tiles.keys().copied().collect() };
        all.into_iter().filter(|id| self.art(*id).is_some_and(|(_, part)| (part.width, part.height) == size)).collect()
    }

    /// Whether anything of a tile can be seen.
    pub fn is_drawn(&self, id: u32) -> bool {
        self.art(id).is_some_and(|(image, part)| pixels_of(part).any(|(x, y)| is_opaque(&image[(x as u32, y as u32)])))
    }

    pub fn animation(&self, id: u32) -> &[(u32, u16)] {
        self.tiles.get(&id).map_or(&[], |details| &details.animation)
    }

    /// The id in the key of a slot that holds one of its tiles as it is.
    pub fn id_in(name: &str, key: &str) -> Option<u32> {
        key.strip_prefix(name)?.strip_prefix(':')?.parse().ok()
    }
}

/// The tilesets that a map or a template lists. Each is read when a tile of it is first wanted.
pub struct Listed {
    folder: PathBuf,
    /// By first global id, each with its place in [`Library::sets`] once it is read.
    entries: Vec<(u32, Value, Option<usize>)>,
}

impl Listed {
    pub fn new(tilesets: &[Value], file: &Path) -> Listed {
        let entry = |tileset: &Value| (tileset.number("firstgid").unwrap_or(1.0) as u32, tileset.clone(), None);
        let mut entries: Vec<_> = tilesets.iter().map(entry).collect();
        entries.sort_by_key(|entry| entry.0);
        Listed { folder: folder_of(file), entries }
    }

    pub fn unused(&self) -> impl Iterator<Item = &str> {
        let unread = self.entries.iter().filter(|entry| entry.2.is_none());
        unread.map(|(_, node, _)| if node["name"].is_string() { node.text("name") } else { node.text("source") })
    }
}

pub fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(file).to_owned()
}

/// Where a name in a file leads. Maps made on Windows may have either slash.
pub fn resolve(folder: &Path, name: &str) -> Result<PathBuf> {
    let name = name.replace('\\', "/");
    if name.starts_with("//") || name.contains("://") {
        refuse!("it names {}, which is not on this computer. Copy that file next to it", quoted(&name));
    }
    Ok(folder.join(name))
}

/// Everything that has been read for one import.
pub struct Library {
    pub sets: Vec<Tileset>,
    /// The names that tilesets and images had at the map's last import.
    pub known_names: Vec<String>,
    by_path: HashMap<PathBuf, usize>,
    images: HashMap<(PathBuf, Option<[u8; 4]>), Rc<RgbaImage>>,
    pixels: usize,
}

impl Library {
    pub fn new(known_names: Vec<String>) -> Library {
        Library { sets: Vec::new(), known_names, by_path: HashMap::new(), images: HashMap::new(), pixels: 0 }
    }

    /// The tileset and the id that a global id stands for, if it is a tile at all.
    pub fn find(
        &mut self,
        import: &mut Import,
        art: &Art,
        listed: &mut Listed,
        global: u32,
    ) -> Result<Option<(usize, u32)>> {
        let global = global & ((1 << ID_BITS) - 1);
        let index = listed.entries.partition_point(|entry| entry.0 <= global).checked_sub(1);
        if let Some((first, node, place)) = index.map(|index| &mut listed.entries[index]) {
            let set = match *place {
                Some(set) => set,
                None => *place.insert(self.add(import, art, node, &listed.folder)?),
            };
            if self.sets[set].art(global - *first).is_some() {
                return Ok(Some((set, global - *first)));
            }
        }
        import.report.note_of("tiles that no tileset has were left out", &global.to_string());
        Ok(None)
    }

    /// Reads a tileset, or the file that it stands for.
    pub fn add(&mut self, import: &mut Import, art: &Art, node: &Value, folder: &Path) -> Result<usize> {
        let mut set = match node.text("source") {
            "" => self.read(import, node, folder)?,
            source => {
                let path = resolve(folder, source)?;
                if let Some(set) = self.by_path.get(&path) {
                    return Ok(*set);
                }
                self.by_path.insert(path.clone(), self.sets.len());
                let node = read_named(import, &path, described::IMPORTED_TEXT_BYTES, document::parse)?;
                self.read(import, &node, &folder_of(&path))?
            }
        };
        if self.sets.len() >= described::IMPORTED_TILESETS.max {
            refuse!("it uses too many tilesets: {}", described::IMPORTED_TILESETS);
        }
        // Many tilesets are called "tiles". One that has kept most of its art is the same one, and any other is not.
        let slots = || art.pages.iter().flat_map(|page| &page.slots);
        let is_same = |name: &str| {
            if let Some(other) = self.sets.iter().find(|other| other.name == name) {
                let (a, b) = (other.sheet.as_ref(), set.sheet.as_ref());
                let same_sheet =
                    a.zip(b).is_some_and(|(a, b)| (&a.image, a.margin, a.spacing) == (&b.image, b.margin, b.spacing));
                return Some(same_sheet && other.tile_size == set.tile_size);
            }
            let mark = format!("{name}:");
            slots().find(|(key, _)| key.contains(&mark))?;
            let tiles = slots().filter_map(|(key, slot)| Some((set.art(Tileset::id_in(name, key)?), slot)));
            let shared =
                tiles.map(|(art, slot)| art.is_some_and(|(image, part)| slot.1.share_art_with(&cut(image, part))));
            Some(
                shared
                    .map(|is_shared| if is_shared { 1 } else { -1 })
                    .reduce(|a, b| a + b)
                    .is_some_and(|votes| votes >= 0),
            )
        };
        let is_unclaimed = |name: &&String| !self.sets.iter().any(|other| other.name == **name);
        set.name = identity(&fit_name(&set.title), self.known_names.iter().filter(is_unclaimed), is_same);
        self.sets.push(set);
        Ok(self.sets.len() - 1)
    }

    fn read(&mut self, import: &mut Import, node: &Value, folder: &Path) -> Result<Tileset> {
        let title = node.text("name").to_owned();
        if node["tiles"].is_object() || node["tileproperties"].is_object() {
            refuse!("the tileset {} is from before Tiled 1.2. Open it in Tiled and save it again", quoted(&title));
        }
        let alignment = Some(node.text("objectalignment"))
            .filter(|word| !matches!(*word, "" | "unspecified"))
            .unwrap_or("bottomleft");
        let side = |low: &str, high: &str| 1 + i32::from(alignment.contains(high)) - i32::from(alignment.contains(low));
        let mut set = Tileset {
            tile_size: (node.whole("tilewidth"), node.whole("tileheight")),
            offset: (node["tileoffset"].whole("x"), node["tileoffset"].whole("y")),
            anchor: (side("left", "right"), side("top", "bottom")),
            fits_grid: (node.text("tilerendersize") == "grid").then(|| node.text("fillmode") == "preserve-aspect-fit"),
            title,
            ..Tileset::default()
        };
        let own = settings_of(node);
        if let Some(image) = self.image(import, node, folder)? {
            let ((width, height), margin, spacing) = (set.tile_size, node.whole("margin"), node.whole("spacing"));
            if width < 1 || height < 1 || margin < 0 || spacing < 0 {
                refuse!("the tileset {} cannot have tiles of {width}x{height}, {spacing} apart", quoted(&set.title));
            }
            let fitting = |whole: u32, side: i32| ((whole as i32 - margin + spacing) / (side + spacing)).max(0) as u32;
            let (columns, rows) = (fitting(image.width(), width), fitting(image.height(), height));
            if node.is("columns") && node.whole("columns") != columns as i32 {
                import.report.note_of("as in Tiled, tiles were counted by the size that the image has now, which is not what these tilesets say", &set.title);
            }
            let bank = own.number("bank").map(|bank| bank as usize).filter(|bank| *bank < BANKS);
            set.exported = bank.filter(|_| !own[EXPORTED].is_null()).map(|bank| (bank, is_as_exported(&own, &image)));
            (set.count, set.sheet) = (columns * rows, Some(Sheet { image, margin, spacing, columns }));
        }
        super::note_unused(import, "tilesets", &own, &["bank", EXPORTED]);
        if !node["wangsets"].is_null() || !node["terraintypes"].is_null() {
            import.report.note_of("terrains are only for drawing in Tiled, and were left out of", &set.title);
        }
        for tile in node.list("tiles") {
            let id = tile.number("id").unwrap_or(0.0).min(f64::from(1 << ID_BITS)) as u32;
            let details = self.details(import, tile, folder, &set.title)?;
            set.count = if set.sheet.is_none() { set.count.max(id + 1) } else { set.count };
            set.tiles.insert(id, details);
        }
        Ok(set)
    }

    fn details(&mut self, import: &mut Import, tile: &Value, folder: &Path, title: &str) -> Result<Details> {
        let art = self.image(import, tile, folder)?.map(|image| {
            let part = Rect::new(tile.whole("x"), tile.whole("y"), tile.whole("width"), tile.whole("height"))
                .intersection(bounds(&image));
            (image.clone(), if part.is_empty() { bounds(&image) } else { part })
        });
        let frames = tile.list("animation");
        if frames.len() > TILE_FRAMES {
            refuse!("a tile of {} has {} frames: {}", quoted(title), frames.len(), described::TILE_FRAMES);
        }
        let holds = holds(frames.iter().map(|frame| frame.whole("duration").max(0) as u32), &mut import.report);
        let animation = frames.iter().map(|frame| frame.whole("tileid") as u32).zip(holds).collect();
        if !tile["objectgroup"].list("objects").is_empty() {
            import.report.note_of(
                "a whole tile is solid or not, by its property \"solid\", so collision shapes were left out of",
                title,
            );
        }
        let flag = |name: &str| {
            Bank::FLAG_NAMES.iter().position(|flag| *flag == plain_name(name).replace('_', "")).map(|flag| 1 << flag)
        };
        let (mut flags, mut properties) = (flag(tile.class()).unwrap_or(0), Properties::new());
        for (name, value) in tile.properties() {
            match flag(&name) {
                // One that is there with no value at all is meant to be on.
                Some(flag) if value == "" || as_number(&value).is_some_and(|number| number != 0.0) => flags |= flag,
                Some(_) if as_number(&value).is_some() => {}
                _ => {
                    import.report.note_of("tiles in layers have only flags, so they do without the properties", &name);
                    properties.push((name, value));
                }
            }
        }
        Ok(Details { art, flags, animation, class: tile.class().to_owned(), properties })
    }

    /// The image of a tileset, a tile or a layer, if it has one.
    pub fn image(&mut self, import: &mut Import, node: &Value, folder: &Path) -> Result<Option<Rc<RgbaImage>>> {
        let clear = colour(node.text("transparentcolor"));
        let pixels = &mut self.pixels;
        let mut decode = |bytes: &[u8]| {
            let Some(format) = Format::of(bytes) else { refuse!("this is not a PNG, GIF, JPEG, TGA or PCX image") };
            *pixels += format.size(bytes).map(|(width, height)| width as usize * height as usize)?;
            if *pixels > IMPORTED_PIXELS {
                refuse!("the map's images are too much together: {}", described::IMPORTED_PIXELS);
            }
            let mut image = format.decode(bytes)?;
            image.pixels_mut().filter(|pixel| Some(pixel.0) == clear).for_each(|pixel| pixel.0 = [0; 4]);
            Ok(Rc::new(image))
        };
        let embedded = node.text("image").strip_prefix("data:").and_then(|url| Some(url.split_once(";base64,")?.1));
        match (node.text("image"), embedded.unwrap_or(node.text("imagedata"))) {
            ("", "") => Ok(None),
            (name, "") => {
                let key = (resolve(folder, name)?, clear);
                if !self.images.contains_key(&key) {
                    self.images
                        .insert(key.clone(), read_named(import, &key.0, described::IMPORTED_FILE_BYTES, decode)?);
                }
                Ok(self.images.get(&key).cloned())
            }
            (_, data) => decode(&document::from_base64(data)?).map(Some),
        }
    }
}

/// Reads a file that a map names. An error names both.
pub fn read_named<T>(
    import: &mut Import,
    path: &Path,
    limit: Limit,
    read: impl FnOnce(&[u8]) -> Result<T>,
) -> Result<T> {
    import.report.named_files.push(path.to_owned());
    let outcome =
        import.files.read(path, limit).and_then(|bytes| read(&bytes).map_err(|error| error.within(path.display())));
    outcome.map_err(|error| crate::cart::CartError::new(format!("it needs {error}")))
}

/// What an export notes of an image, to tell later whether it has been drawn on.
pub fn image_print(image: &RgbaImage) -> String {
    let pixels: Vec<u8> = image.pixels().flat_map(|pixel| if pixel[3] == 0 { [0; 4] } else { pixel.0 }).collect();
    format!("{:08x}", fingerprint(&pixels))
}

pub fn is_as_exported(settings: &Value, image: &RgbaImage) -> bool {
    settings[EXPORTED].is_string() && settings.text(EXPORTED) == image_print(image)
}
