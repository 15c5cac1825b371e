//! A map with everything that it names read in.

use std::rc::Rc;

use image::RgbaImage;
use serde_json::Value;

use super::cells::Part;
use super::document::{Node, settings_of};
use super::layers::{self, Source};
use super::objects::{self, Object};
use super::tileset::{FLIP_DIAGONAL, FLIP_X, FLIP_Y, ID_BITS, Library, Listed, Tileset, folder_of};
use super::{EXPORTED, SETUP_LINES, note_unused};
use crate::cart::property::FARTHEST;
use crate::cart::text::fold;
use crate::cart::{Result, refuse};
use crate::gfx::Rect;
use crate::import::Import;
use crate::import::art::Art;
use crate::limits::described;

pub struct Map<'a> {
    pub node: &'a Value,
    pub settings: Value,
    pub grid: (i32, i32),
    /// In tiles.
    pub extent: Rect,
    pub library: Library,
    pub layers: Vec<(Source<'a>, Content)>,
    pub objects: Vec<Object>,
}

pub enum Content {
    /// In the order that they are drawn, from the scene's corner.
    Tiles(Vec<Part>),
    /// With its place among the tilesets.
    Image(Rc<RgbaImage>, usize),
    Objects,
}

impl<'a> Map<'a> {
    pub fn read(import: &mut Import, art: &Art, node: &'a Value, known_names: Vec<String>) -> Result<Map<'a>> {
        let sources = Source::all(node, import)?;
        let (grid, extent) = ((node.whole("tilewidth"), node.whole("tileheight")), layers::extent(node, &sources));
        let [x, y, width, height] =
            [(extent.x, grid.0), (extent.y, grid.1), (extent.width, grid.0), (extent.height, grid.1)]
                .map(|(count, side)| i64::from(count) * i64::from(side));
        if grid.0.min(grid.1) < 1
            || width.min(height) < 1
            || [x.abs(), y.abs(), width, height].iter().any(|side| *side > FARTHEST.into())
        {
            refuse!(
                "a map cannot be {} by {} tiles of {}x{}: {}",
                extent.width,
                extent.height,
                grid.0,
                grid.1,
                described::LAYER_TILES
            );
        }
        if (x, y) != (0, 0) {
            import
                .report
                .note(format!("the scene's corner is at {x},{y} in the infinite map, so everything was moved to suit"));
        }
        let (library, listed) = (Library::new(known_names), &mut Listed::new(node.list("tilesets"), import.path));
        let mut map =
            Map { node, settings: settings_of(node), grid, extent, library, layers: Vec::new(), objects: Vec::new() };
        map.objects = objects::read(import, art, &mut map.library, listed, &sources, (x as i32, y as i32))?;
        for mut source in sources {
            let content = match source.sort() {
                "tilelayer" => map.read_tiles(import, art, listed, &mut source)?,
                "imagelayer" if source.is_visible => map.read_image(import, &source)?,
                "objectgroup" => Some(Content::Objects),
                _ => None,
            };
            match content {
                Some(content) => map.layers.push((source, content)),
                None => import.report.note_of("layers that are hidden or have no image were left out", source.name()),
            }
        }
        listed
            .unused()
            .for_each(|name| import.report.note_of("tilesets that the map does not use were left out", name));
        note_unused(import, "the map", &map.settings, &[&SETUP_LINES[..], &[EXPORTED, "background"]].concat());
        if node.is("parallaxoriginx") || node.is("parallaxoriginy") {
            import
                .report
                .note("the parallax origin was left out: layers line up when the camera is at the scene's top left");
        }
        Ok(map)
    }

    /// Of a hidden layer, only the tiles that have flags are kept, as invisible ones.
    fn read_tiles(
        &mut self,
        import: &mut Import,
        art: &Art,
        listed: &mut Listed,
        source: &mut Source,
    ) -> Result<Option<Content>> {
        let order = self.node.text("renderorder");
        let (across, down) =
            (if order.starts_with("left") { -1 } else { 1 }, if order.ends_with("up") { -1 } else { 1 });
        let (mut cells, mut parts) = (std::mem::take(&mut source.cells), Vec::new());
        cells.sort_by_key(|(column, row, _)| (row * down, column * across));
        for (column, row, global) in cells.into_iter().filter(|(column, row, _)| self.extent.contains(*column, *row)) {
            let Some((set, id)) = self.library.find(import, art, listed, global)? else { continue };
            let (tileset, flips) =
                (&self.library.sets[set], (global >> ID_BITS) as u8 & (FLIP_X | FLIP_Y | FLIP_DIAGONAL));
            if !source.is_visible && tileset.tiles.get(&id).is_none_or(|details| details.flags == 0) {
                continue;
            }
            let own = tileset.art(id).map_or((1, 1), |(_, art)| (art.width, art.height));
            let own = if flips & FLIP_DIAGONAL != 0 { (own.1, own.0) } else { own };
            let scale = (f64::from(self.grid.0) / f64::from(own.0)).min(f64::from(self.grid.1) / f64::from(own.1));
            let (size, inset) = match tileset.fits_grid {
                None => (own, (0, 0)),
                Some(false) => (self.grid, (0, 0)),
                Some(true) => {
                    let [width, height] = [own.0, own.1].map(|side| (f64::from(side) * scale).round().max(1.0) as i32);
                    ((width, height), ((self.grid.0 - width) / 2, (self.grid.1 - height) / 2))
                }
            };
            // A tile stands on the bottom left corner of its cell.
            let corner = ((column - self.extent.x) * self.grid.0, (row + 1 - self.extent.y) * self.grid.1 - size.1);
            let at = (corner.0 + tileset.offset.0 + inset.0, corner.1 + tileset.offset.1 - inset.1);
            parts.push(Part { set, id, flips, at, size, tint: if source.is_visible { source.tint } else { [0; 4] } });
        }
        if !source.is_visible && !parts.is_empty() {
            import.report.note_of(
                "of these hidden layers, only the tiles that have flags were kept, and they are invisible",
                source.name(),
            );
        }
        Ok((source.is_visible || !parts.is_empty()).then_some(Content::Tiles(parts)))
    }

    fn read_image(&mut self, import: &mut Import, source: &Source) -> Result<Option<Content>> {
        let Some(image) = self.library.image(import, source.node, &folder_of(import.path))? else { return Ok(None) };
        self.library.sets.push(Tileset::of_image(format!("{}/{}", fold(&import.name), source.id), image.clone()));
        Ok(Some(Content::Image(image, self.library.sets.len() - 1)))
    }

    pub fn origin(&self) -> (i32, i32) {
        (self.extent.x * self.grid.0, self.extent.y * self.grid.1)
    }

    pub fn size(&self) -> (i32, i32) {
        (self.extent.width * self.grid.0, self.extent.height * self.grid.1)
    }
}
