//! Tiled's maps, tilesets and templates, in XML or JSON.

mod backdrops;
mod cells;
mod document;
mod layers;
mod map;
mod objects;
mod pages;
mod scene;
mod tileset;
mod update;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use image::RgbaImage;
use serde_json::{Value, json};

pub use self::backdrops::copies;
use self::document::settings_of;
pub use self::document::{Node, parse, plain_name};
use self::layers::Source;
use self::map::Map;
use self::objects::Caster;
use self::pages::Seating;
pub use self::tileset::{FLIPS, ID_BITS, image_print};
use self::tileset::{Library, Tileset, folder_of};
use self::update::Version;
use super::art::{Art, Job, tiles_in_bank};
use super::merge::Merge;
use super::{Import, Made, UNKNOWN};
use crate::cart::text::quoted;
use crate::cart::{Result, refuse};
use crate::limits::{IMPORTED_TILES, LAYER_TILES, described};

/// The property that marks what Railcart exported.
pub const EXPORTED: &str = "railcart";
/// A map's properties that are lines of a scene's setup. The first three are names.
pub const SETUP_LINES: [&str; 8] = ["panel", "follow", "song", "room", "size", "viewport", "split", "look_ahead"];

pub fn import(import: &mut Import, document: &Value) -> Result<()> {
    match document.text("type") {
        "map" => import_map(import, document),
        "tileset" => import_tileset(import, document),
        "template" => import_template(import, document),
        "world" => refuse!("this is a world of maps. Import the maps themselves"),
        "" if document["layers"].is_array() && document.is("tilewidth") => import_map(import, document),
        _ => refuse!("{UNKNOWN}"),
    }
}

/// An export may have layers of several sizes on one fine grid, so its layers are measured one by one.
fn check_size(map: &Value) -> Result<()> {
    let (width, height) = (map.whole("width").max(0) as usize, map.whole("height").max(0) as usize);
    if !map.is("infinite") && width * height > if settings_of(map).is(EXPORTED) { IMPORTED_TILES } else { LAYER_TILES }
    {
        refuse!("a map cannot be {width} by {height} tiles: {}", described::LAYER_TILES);
    }
    Ok(())
}

fn note_unused(import: &mut Import, what: &str, settings: &Value, known: &[&str]) {
    for name in
        settings.as_object().into_iter().flat_map(|settings| settings.keys()).filter(|name| !known.contains(&&***name))
    {
        import.report.note_of(&format!("properties of {what} that the console has no use for were left out"), name);
    }
}

/// What a tileset or an image goes by in the record: the name that it had at this map's last import, or else the first
/// of `name`, `name*2` and so on that is not another's. `is_same` gives `None` for a name that nothing has.
fn identity<'a>(
    name: &str,
    mut known: impl Iterator<Item = &'a String>,
    is_same: impl Fn(&str) -> Option<bool>,
) -> String {
    let mut fresh = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}*{number}")));
    let known = known.find(|known| known.split('*').next() == Some(name)).cloned();
    known.or_else(|| fresh.find(|name| is_same(name) != Some(false))).expect("the numbers never run out")
}

fn import_map(import: &mut Import, node: &Value) -> Result<()> {
    if !matches!(node.text("orientation"), "" | "orthogonal") {
        refuse!(
            "this map is {}, and the console's tiles lie on a square grid. Only orthogonal maps can be imported",
            quoted(node.text("orientation"))
        );
    }
    check_size(node)?;
    let before = Version::of(import.recall()?);
    let art = Art::recall(import)?;
    let map =
        Map::read(import, &art, node, before.as_ref().map(|before| before.record.art.clone()).unwrap_or_default())?;
    let start = (import.cart.clone(), import.report.clone());
    // Blending and images among the layers make extra tiles. If there is no room for those, the map does without.
    map.make(import, art.clone(), before.as_ref(), true).or_else(|_| {
        (import.cart, import.report) = start;
        map.make(import, art, before.as_ref(), false)
    })
}

fn sprite_jobs<'a>(
    pieces: &'a mut BTreeMap<String, Vec<super::art::Piece>>,
    images: &'a BTreeMap<String, Vec<RgbaImage>>,
) -> impl Iterator<Item = Job<'a>> {
    let pairs = pieces.iter_mut().filter_map(|(key, pieces)| Some(pieces.iter_mut().zip(images.get(key)?)));
    pairs.flatten().map(|(piece, image)| piece.job(image))
}

/// With no map to say which tiles are used, all of them are.
fn import_tileset(import: &mut Import, node: &Value) -> Result<()> {
    let (mut art, mut record) = (Art::recall(import)?, import.recall::<LoneTileset>()?);
    let mut library = Library::new(record.art.clone());
    library.add(import, &art, node, &folder_of(import.path))?;
    let set = &library.sets[0];
    let size @ (width, height) = (set.tile_size.0 as usize, set.tile_size.1 as usize);
    layers::check_tile_size(size)?;
    if set.tiles.keys().any(|id| set.art(*id).is_some_and(|(_, art)| (art.width, art.height) != set.tile_size)) {
        import.report.note(format!("tiles that are not {width}x{height} were left out until a map uses them"));
    }
    import.report.is_update =
        art.pages.iter().flat_map(|page| page.slots.keys()).any(|key| Tileset::id_in(&set.name, key).is_some());
    let mut seating = Seating::new(&import.cart, &art, &library.sets, None);
    let mut tiles = seating.whole_set(import, 0, size)?;
    if tiles.is_empty() {
        refuse!("this tileset has no tiles of {width}x{height}");
    }
    if set.count as usize <= tiles_in_bank(size) {
        // The rest of a tileset that keeps its numbering comes along with any one tile.
        tiles.drain(..tiles.len() - 1);
    }
    let mut bank = 0;
    for share in tiles.chunks(tiles_in_bank(size) - 1) {
        let page = seating.seat(
            import,
            &mut art,
            (&quoted(&set.title), size),
            &BTreeSet::from_iter(share.iter().copied()),
            None,
        )?;
        bank = art.pages[page].bank;
    }
    import.report.say(format!("{} the tileset {}", import.report.verb(), quoted(&set.title)));
    let by_key = seating.settle(import, &mut art)?;
    import.paint(seating.jobs(&mut art.pages, &by_key), &[], &mut art.colours);
    import.report.made = Some(Made::Sprite { bank, sprite: 0 });
    record.art = vec![set.name.clone()];
    import.remember(&record)?;
    import.remember(&art)
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
struct LoneTileset {
    art: Vec<String>,
}

impl super::record::Record for LoneTileset {
    const SORT: &str = "tileset";
}

/// A template on its own becomes a kind, with the settings of its object.
fn import_template(import: &mut Import, node: &Value) -> Result<()> {
    let (mut object, mut listed) = objects::template_of(node, import.path);
    if !object.is_object() {
        refuse!("this template has no object");
    }
    if object.class().is_empty() {
        object["class"] = import.name.clone().into();
    }
    let (mut art, mut library) = (Art::recall(import)?, Library::new(Vec::new()));
    let map = json!({ "layers": [{ "type": "objectgroup", "objects": [object] }] });
    let layers = Source::all(&map, import)?;
    let objects = objects::read(import, &art, &mut library, &mut listed, &layers, (0, 0))?;
    let old_kinds = import.cart.kinds.len();
    let mut caster = Caster { import, art: &mut art, library: &library, images: BTreeMap::new() };
    let (placed, sprites) = (caster.place(&objects[0])?, caster.images);
    import.paint(sprite_jobs(&mut art.pieces, &sprites).collect(), &[], &mut art.colours);
    let index = import.cart.kinds.iter().position(|kind| kind.name == placed.kind).expect("it was found or made");
    import.report.is_update = index < old_kinds;
    let kind = Arc::make_mut(&mut import.cart.kinds[index]);
    kind.settings.extend(placed.settings);
    Merge::default().list(&[], &mut kind.variables.values, &placed.variables.values, |value| value.0.clone());
    Merge::default().list(&[], &mut kind.variables.flags, &placed.variables.flags, |flag| flag.0.clone());
    import.report.lines.insert(0, format!("{} the kind {}", import.report.verb(), quoted(&placed.kind)));
    import.report.made = Some(Made::Kind(index));
    import.remember(&art)
}
