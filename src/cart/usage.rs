//! How much of each limit a cart uses.

use std::fmt;

use super::error::{CartError, Result};
use super::{Cart, Scene, entries, file, globals};
use crate::limits::{Limit, described};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    /// A name for programs, which stays the same when the limit's wording changes.
    pub key: &'static str,
    pub limit: Limit,
    pub used: usize,
}

impl Usage {
    pub fn is_over(&self) -> bool {
        self.used > self.limit.max
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} is too much: {}", self.limit.amount(self.used), self.limit)
    }
}

impl Cart {
    /// This packs the cart, to learn its packed size.
    pub fn usage(&self) -> Result<Vec<Usage>> {
        self.usage_packing_from(0)
    }

    /// A cart whose content is under `bytes` is not packed, and that size stands in for its packed one.
    fn usage_packing_from(&self, bytes: usize) -> Result<Vec<Usage>> {
        let unpacked = entries::serialise(&entries::split(self)).len();
        let packed = if unpacked < bytes { unpacked } else { file::write_sections(self)?.len() };
        self.films.values().try_for_each(|film| film.reel.pack_blocks())?;
        let mut usage = self.quick_usage();
        usage.extend(super::parts::usage(&self.parts));
        usage.push(Usage { key: "packed_bytes", limit: described::PACKED_CART_BYTES, used: packed });
        usage.push(Usage { key: "unpacked_bytes", limit: described::UNPACKED_CART_BYTES, used: unpacked });
        Ok(usage)
    }

    /// Refuses a cart that is too large to share.
    pub fn check_limits(&self) -> Result<()> {
        for part in self.parts.iter() {
            part.open()?.check_limits().map_err(|error| error.within(part.path()))?;
        }
        self.check_films()?;
        // Packing is slow, and the label, description and framing cannot add a quarter of the limit.
        self.usage_packing_from(described::PACKED_CART_BYTES.max / 4 * 3)?
            .into_iter()
            .find(Usage::is_over)
            .map_or(Ok(()), |over| Err(CartError::new(over)))
    }

    /// All but the sizes of the whole cart.
    pub fn quick_usage(&self) -> Vec<Usage> {
        let banks = self.banks.iter().filter(|bank| !bank.image.is_blank()).count();
        let most_layers = self.scenes.iter().map(|scene| scene.layers.len()).max();
        let most_tiles = self.scenes.iter().flat_map(|scene| &scene.layers).map(|layer| layer.tiles.len()).max();
        let most = |count: fn(&Scene) -> usize| self.scenes.iter().map(|scene| count(scene)).max().unwrap_or(0);
        let usage = |key, limit, used| Usage { key, limit, used };
        vec![
            usage("code_bytes", described::CODE_BYTES, self.code.values().map(|source| source.len()).sum()),
            usage("code_files", described::CODE_FILES, self.code.len()),
            usage("colours", described::CART_COLOURS, self.colours.0.iter().flatten().count()),
            usage("banks", described::BANKS, banks),
            usage("pictures", described::PICTURES, self.pictures.len()),
            usage("scenes", described::SCENES, self.scenes.len()),
            usage("layers", described::TILE_LAYERS, most_layers.unwrap_or(0)),
            usage("layer_tiles", described::LAYER_TILES, most_tiles.unwrap_or(0)),
            usage("placed_objects", described::PLACED_OBJECTS, most(|scene| scene.objects.len())),
            usage("kinds", described::OBJECT_KINDS, self.kinds.len()),
            usage("global_values", described::GLOBAL_VALUES, globals::own_values(&self.globals)),
            usage("global_flags", described::GLOBAL_FLAGS, self.globals.flags.len()),
            usage("scene_events", described::SCENE_EVENTS, most(|scene| scene.events.events().count())),
            usage("cart_events", described::CART_EVENTS, self.events.events().count()),
            usage("sound_effects", described::SOUND_EFFECTS, self.sounds.effects.len()),
            usage("patterns", described::PATTERNS, self.sounds.patterns.len()),
            usage("songs", described::SONGS, self.sounds.songs.len()),
            usage("recordings", described::RECORDINGS, self.sounds.recordings.len()),
            usage("films", described::FILMS, self.films.len()),
            usage("media_bytes", described::MEDIA_BYTES, self.media_bytes()),
        ]
    }
}
