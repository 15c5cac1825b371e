//! Every hard limit of the machine, written once.
//!
//! Each line gives a number (`limits::CODE_BYTES`), a described [`Limit`] of the same name
//! (`limits::described::CODE_BYTES`) for messages and meters, and a row of [`ALL`] for the manual.

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// What a limit counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Count,
    Pixels,
    Bytes,
}

/// A limit with the words that describe it to a maker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub group: &'static str,
    /// Reads well before a number: "code files: 64".
    pub name: &'static str,
    pub max: usize,
    pub unit: Unit,
}

impl Limit {
    /// An amount in this limit's unit: "4,433,619", "64 pixels", "512 KiB".
    pub fn amount(&self, amount: usize) -> String {
        match self.unit {
            Unit::Count => with_commas(amount),
            Unit::Pixels => format!("{} pixels", with_commas(amount)),
            Unit::Bytes if amount >= MIB && amount.is_multiple_of(MIB) => format!("{} MiB", amount / MIB),
            Unit::Bytes if amount >= KIB && amount.is_multiple_of(KIB) => format!("{} KiB", with_commas(amount / KIB)),
            Unit::Bytes => format!("{} bytes", with_commas(amount)),
        }
    }
}

impl std::fmt::Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "the limit on {} is {}", self.name, self.amount(self.max))
    }
}

fn with_commas(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", with_commas(thousands), number % 1000),
    }
}

macro_rules! limits {
    ($($group:literal { $($constant:ident = $max:expr, $unit:ident, $name:literal;)* })*) => {
        $($(
            #[doc = concat!("The limit on ", $name, ".")]
            pub const $constant: usize = $max;
        )*)*

        /// The same limits with their names and units.
        pub mod described {
            use super::{Limit, Unit};
            $($(
                pub const $constant: Limit = Limit { group: $group, name: $name, max: super::$constant, unit: Unit::$unit };
            )*)*
        }

        /// Every limit, in the manual's order.
        pub const ALL: &[Limit] = &[$($(described::$constant,)*)*];
    };
}

limits! {
    "Screen" {
        SCREEN_WIDTH = 320, Pixels, "screen width";
        SCREEN_HEIGHT = 200, Pixels, "screen height";
        FRAMES_PER_SECOND = 60, Count, "frames a second";
        PALETTE_ENTRIES = 256, Count, "palette entries";
        CART_COLOURS = 128, Count, "the cart's own colours";
        SPRITES_PER_FRAME = 512, Count, "sprites drawn in a frame";
        SPRITE_SIDE = 64, Pixels, "a sprite's side before scaling";
        VIEWS = 4, Count, "split-screen views";
    }
    "Processor" {
        CYCLES_PER_FRAME = 4_433_619, Count, "cycles a frame";
        ENDLESS_FRAME_BUDGETS = 600, Count, "frames' worth of cycles in one frame, without a window";
        LUA_MEMORY_BYTES = 16 * MIB, Bytes, "Lua memory";
        CODE_BYTES = 512 * KIB, Bytes, "code";
        CODE_FILES = 64, Count, "code files";
        SAVED_DATA_BYTES = 60_671, Bytes, "saved data";
        PLAYERS = 4, Count, "players";
    }
    "Art" {
        BANKS = 8, Count, "sprite banks";
        BANK_SIDE = 256, Pixels, "a bank's side";
        CHARACTER_SIDE = 8, Pixels, "a character's side";
        BANK_CHARACTERS = 1024, Count, "characters in a bank";
        PICTURES = 32, Count, "pictures";
        PICTURE_WIDTH = SCREEN_WIDTH, Pixels, "a picture's width";
        PICTURE_HEIGHT = SCREEN_HEIGHT, Pixels, "a picture's height";
    }
    "Scenes" {
        SCENES = 255, Count, "scenes";
        TILE_LAYERS = 4, Count, "tile layers in a scene";
        LAYER_TILES = 65_536, Count, "tiles in a layer";
        MIN_TILE_SIDE = 4, Pixels, "the smallest tile's side";
        MAX_TILE_SIDE = 64, Pixels, "the largest tile's side";
        MAP_BLOCKS = 128, Count, "blocks that a map is made from";
        TILE_FLAGS = 8, Count, "flags on a tile";
        TILE_FRAMES = 64, Count, "pictures in a tile's animation";
        STAMPS = 64, Count, "stamps and terrains";
        STAMP_TILES = 4096, Count, "tiles in a stamp that is kept";
        BACKDROPS = 8, Count, "backdrops in a scene";
        OPEN_SCENES = 4, Count, "scenes opened over one another";
        REMEMBERED_BYTES = 64 * MIB, Bytes, "what scenes remember";
        WORLD_SIDE = 16, Count, "scenes along a side of the world";
    }
    "Objects" {
        LIVE_OBJECTS = 256, Count, "live objects";
        PLACED_OBJECTS = 2048, Count, "objects placed in a scene";
        TRAVELLERS = 2048, Count, "objects that come along to another scene";
        OBJECT_KINDS = 128, Count, "object kinds";
        OBJECT_VALUES = 3, Count, "values on an object";
        OBJECT_FLAGS = 32, Count, "flags on an object";
        OBJECT_ANIMATIONS = 16, Count, "animations of a kind";
        DIRECTIONS = 32, Count, "directions";
        MAX_SPEED = 100, Count, "an object's speed";
        GLOBAL_VALUES = 32, Count, "global values";
        GLOBAL_FLAGS = 256, Count, "global flags";
        SCENE_EVENTS = 512, Count, "events in a scene";
        CART_EVENTS = 512, Count, "events for the whole cart";
        EVENT_GROUPS = 128, Count, "groups in an event sheet";
        EVENT_CLAUSES = 48, Count, "conditions and actions in an event";
        EXPRESSION_TERMS = 32, Count, "terms in an event's sum";
        KIND_FRAMES = 512, Count, "pictures in a kind's animations";
        RESHAPED_FRAMES = 65_536, Count, "pictures of objects whose art differs from their kind's";
        PARAGRAPHS = 256, Count, "paragraphs of a kind";
        PATH_NODES = 256, Count, "nodes in a path";
        ANSWERS = 6, Count, "answers to a question";
        DIALOGUE_PAGES = 256, Count, "pages of dialogue waiting";
        ITEMS = 256, Count, "different items held";
        WAITS = 1024, Count, "waits in progress";
        LATCHES = 4096, Count, "things done only once, and groups switched";
        PICKED_ROWS = 65_536, Count, "combinations of objects that an event picks";
        MOTION_RECORDINGS = 32, Count, "recordings of motion";
        RECORDING_FRAMES = 36_000, Count, "frames in a recording of motion";
        NAME_BYTES = 40, Bytes, "a name";
        TEXT_BYTES = 2 * KIB, Bytes, "a text";
    }
    "Sound" {
        VOICES = 6, Count, "voices";
        RECORDED_CHANNELS = 2, Count, "channels of recorded sound";
        SAMPLES_PER_FRAME = 800, Count, "samples a frame";
        SOUND_EFFECTS = 128, Count, "sound effects";
        PATTERNS = 128, Count, "patterns";
        SONGS = 16, Count, "songs";
        EFFECT_STEPS = 64, Count, "drawn steps in an effect";
        WAVE_POINTS = 32, Count, "points in a drawn wave";
        PATTERN_ROWS = 128, Count, "rows in a pattern";
        SONG_PARTS = 256, Count, "places in a song's order";
    }
    "Films" {
        FILM_FRAMES = 65_535, Count, "frames in a film";
        FILM_BYTES = 192 * MIB, Bytes, "a cart's films as FLC files";
        FILM_CUTS = 1024, Count, "cuts in a film";
        FILM_MARKERS = 256, Count, "markers in a film";
        FILM_CAPTIONS = 1024, Count, "captions in a film";
        PLAYING_FILMS = 8, Count, "films playing at once";
        SOUNDTRACKS = 1, Count, "soundtracks heard at once";
    }
    "Cart" {
        PACKED_CART_BYTES = 2 * MIB, Bytes, "a packed cart";
        UNPACKED_CART_BYTES = 32 * MIB, Bytes, "an unpacked cart";
        CART_FILES = 4096, Count, "files in a cart";
        ABOUT_BYTES = 64 * KIB, Bytes, "a cart's title, description and tags";
        INPUT_SCRIPT_BYTES = 64 * MIB, Bytes, "an input script";
        MEDIA_BYTES = 64 * MIB, Bytes, "films and recordings";
        FILMS = 32, Count, "films";
        RECORDINGS = 64, Count, "recordings";
        CART_PARTS = 64, Count, "parts in a cart";
        PART_BYTES = 128 * MIB, Bytes, "a cart's parts together, packed and with their media";
    }
    "Collections" {
        COLLECTION_CARTS = 50_000, Count, "carts in a collection";
        INDEX_BYTES = 32 * MIB, Bytes, "a collection's index";
        DOWNLOAD_BYTES = 256 * MIB, Bytes, "a cart's file in a collection";
        LABEL_FILE_BYTES = 256 * KIB, Bytes, "a label's file in a collection";
    }
    "Rewind" {
        REWIND_SECONDS = 60, Count, "seconds that can be rewound";
        REWIND_BYTES = 128 * MIB, Bytes, "memory for rewind's snapshots";
        QUICK_SAVES = 4, Count, "quick-save slots";
        REPLAY_HOURS = 12, Count, "hours in a replay";
        REPLAY_CHANGES = 500_000, Count, "changes of input in a replay";
    }
    "Importing and exporting" {
        IMPORTED_FILE_BYTES = 256 * MIB, Bytes, "a file to import";
        IMPORTED_TEXT_BYTES = 16 * MIB, Bytes, "a text file to import";
        IMPORTED_PIXELS = 4096 * 4096, Pixels, "the images of one import";
        IMPORTED_LAYERS = 256, Count, "layers in a map to import";
        IMPORTED_TILESETS = 512, Count, "tilesets and image layers in a map to import";
        IMPORTED_TILES = 64 * 65_536, Count, "tiles in all the layers of a map to import";
        EXPORTED_PIXELS = 16_384 * 16_384, Pixels, "a scene exported as a picture";
    }
    "Editors" {
        UNDO_STEPS = 10_000, Count, "steps that can be undone";
        UNDO_BYTES = 256 * MIB, Bytes, "memory for undoing";
        KEPT_SAVES = 20, Count, "earlier saves kept of each cart";
    }
}

#[cfg(test)]
mod tests {
    use super::described;

    #[test]
    fn limits_read_as_sentences() {
        assert_eq!(described::CODE_BYTES.to_string(), "the limit on code is 512 KiB");
        assert_eq!(described::SAVED_DATA_BYTES.to_string(), "the limit on saved data is 60,671 bytes");
        assert_eq!(described::CYCLES_PER_FRAME.amount(4_003_019), "4,003,019");
        assert_eq!(described::LUA_MEMORY_BYTES.amount(16 << 20), "16 MiB");
    }
}
