//! About how much memory the stage holds. It lies outside Lua's limit, so rewinding has to allow for it, and the two
//! parts that a cart could swell without end have limits of their own.

use std::sync::Arc;

use super::art::Art;
use super::object::{Life, Object};
use super::{Config, Curb, Room, Stage};
use crate::cart::{Kind, Setting, TileLayer};
use crate::limits::{KIND_FRAMES, RESHAPED_FRAMES, described};

/// The art of a kind with no more pictures than this is too small to be worth counting.
const FEW_FRAMES: usize = 4;

fn frames_of(kind: &Kind) -> usize {
    kind.animations.iter().map(|animation| animation.frames.len()).sum()
}

/// Unless `old` is the very same thing.
fn unless_shared<T>(new: &Arc<T>, old: Option<&Arc<T>>, bytes: impl FnOnce(&T) -> usize) -> usize {
    if old.is_some_and(|old| Arc::ptr_eq(new, old)) { 0 } else { bytes(new) }
}

impl Config {
    fn bytes_beyond(&self, old: Option<&Config>) -> usize {
        let setting = |setting: &Setting| match setting {
            Setting::Number(_) => 0,
            Setting::Numbers(numbers) => size_of_val(&**numbers),
            Setting::Text(text) => text.len(),
        };
        let paragraphs = |kind: &Kind| kind.paragraphs.iter().map(String::len).sum();
        2 * size_of::<Config>()
            + self.given().values().map(setting).sum::<usize>()
            + unless_shared(&self.art, old.map(|old| &old.art), Art::bytes)
            + unless_shared(&self.kind, old.map(|old| &old.kind), paragraphs)
    }
}

impl Stage {
    fn rooms(&self) -> impl Iterator<Item = &Room> {
        self.under.iter().map(|(room, _)| room).chain([&self.room])
    }

    /// What it holds that neither `other` nor the cart does.
    pub fn bytes_beyond(&self, other: Option<&Stage>) -> usize {
        let kinds = self.kinds.iter().enumerate().map(|(id, config)| {
            let old = other.and_then(|other| other.kinds.get(id));
            unless_shared(config, old, |config| config.bytes_beyond(old.map(|old| &**old)))
        });
        let objects = self.objects.iter().enumerate().map(|(slot, object)| {
            let (usual, old) = (&self.kinds[usize::from(object.kind)], other.and_then(|other| other.objects.get(slot)));
            let own =
                |config: &Config| unless_shared(&object.config, Some(usual), |_| config.bytes_beyond(Some(usual)));
            size_of::<Object>() + unless_shared(&object.config, old.map(|old| &old.config), own)
        });
        let layers = self.rooms().flat_map(|room| {
            let old = other.into_iter().flat_map(Stage::rooms).map(|room| &room.scene);
            let shared = old.chain(self.cart.scenes.get(room.index)).flat_map(|scene| &scene.layers);
            let shared: Vec<*const TileLayer> = shared.map(Arc::as_ptr).collect();
            let own = room.scene.layers.iter().filter(move |layer| !shared.contains(&Arc::as_ptr(layer)));
            own.map(|layer| size_of_val(&*layer.tiles))
        });
        let memories = self.story.rooms.iter().map(|(name, memory)| {
            unless_shared(memory, other.and_then(|other| other.story.rooms.get(name)), |memory| memory.bytes)
        });
        kinds.chain(objects).chain(layers).chain(memories).sum()
    }

    /// Whether one more object may have its own copy of all a kind's pictures.
    pub(super) fn may_reshape(&mut self, config: &Config) -> bool {
        let (wanted, kinds) = (frames_of(&config.kind), &self.kinds);
        if wanted <= FEW_FRAMES || self.objects.len() < RESHAPED_FRAMES / KIND_FRAMES {
            return true;
        }
        let is_own = |object: &&Object| {
            object.life != Life::Gone && !Arc::ptr_eq(&object.config.art, &kinds[usize::from(object.kind)].art)
        };
        let held: usize = self.objects.iter().filter(is_own).map(|object| object.config.art.pictures.len()).sum();
        self.work += self.objects.len() as u64;
        if held + wanted > RESHAPED_FRAMES {
            self.curb = Some(Curb("an object kept the art that it had", described::RESHAPED_FRAMES));
        }
        held + wanted <= RESHAPED_FRAMES
    }
}
