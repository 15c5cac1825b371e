//! How much of each limit a cart uses.

use std::fmt;

use super::error::Result;
use super::{Cart, Scene, file, globals};
use crate::limits::{Limit, described};
use crate::media::Store;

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
    /// `file` is its cart file, of which the sections are enough.
    pub fn usage(&self, file: &dyn Store) -> Result<Vec<Usage>> {
        let (packed, unpacked) = file::sizes(file)?;
        self.films.values().try_for_each(|film| film.reel.pack_blocks())?;
        let mut usage = self.quick_usage();
        usage.extend(super::parts::usage(&self.parts));
        usage.push(Usage { key: "packed_bytes", limit: described::PACKED_CART_BYTES, used: packed });
        usage.push(Usage { key: "unpacked_bytes", limit: described::UNPACKED_CART_BYTES, used: unpacked });
        Ok(usage)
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
            usage("kinds", described::OBJECT_KINDS, self.kinds.len() + self.families().len()),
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
