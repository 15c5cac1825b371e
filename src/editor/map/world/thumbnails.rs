//! Small pictures of scenes, kept until the scene or its art changes, and made a few in each frame.

use std::collections::HashMap;
use std::sync::Arc;

use crate::cart::{Cart, Scene};
use crate::editor::kit::*;
use crate::editor::map::lens::{Point, size};
use crate::editor::map::{figures, render, scenes};
use crate::gfx::{Flip, Image};

/// How much is drawn in one frame, counted in pixels of one layer.
const BUDGET: usize = 400_000;
/// What an object and a layer cost, in the same.
const OBJECT_COST: usize = 64;
const LAYER_COST: usize = 4096;

#[derive(Default)]
pub struct Thumbnails {
    /// The cart whose art they show.
    art: Cart,
    /// By the scene's address, which stays its own for as long as it is held here.
    made: HashMap<(*const Scene, Point), (Arc<Scene>, Image)>,
    spent: usize,
    is_behind: bool,
}

impl Thumbnails {
    pub fn begin_pass(&mut self, cart: &Cart) {
        let (old, pointer) = (&self.art, Arc::as_ptr);
        let is_same_art = old.banks.iter().map(pointer).eq(cart.banks.iter().map(pointer))
            && old.kinds.iter().map(Arc::as_ptr).eq(cart.kinds.iter().map(Arc::as_ptr))
            && Arc::ptr_eq(&old.pictures, &cart.pictures);
        if !is_same_art || !old.scenes.iter().map(Arc::as_ptr).eq(cart.scenes.iter().map(Arc::as_ptr)) {
            self.made.retain(|_, (scene, _)| is_same_art && cart.scenes.iter().any(|other| Arc::ptr_eq(scene, other)));
            self.art = cart.clone();
        }
        (self.spent, self.is_behind) = (0, false);
    }

    /// Whether this pass left some to be made in the next.
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    pub fn paint(&mut self, canvas: &mut Canvas, area: Rect, cart: &Cart, scene: &Arc<Scene>) {
        let key = (Arc::as_ptr(scene), size(area));
        canvas.fill_rect(area, WELL);
        if self.spent > BUDGET && !self.made.contains_key(&key) {
            self.is_behind = true;
            return;
        }
        let (_, image) = self.made.entry(key).or_insert_with(|| {
            let planes = scene.layers.len() + scene.setup.backdrops.len();
            self.spent +=
                planes * (LAYER_COST + (area.width * area.height) as usize) + scene.objects.len() * OBJECT_COST;
            let mut small = Canvas::new(area.width as usize, area.height as usize);
            let whole = small.clip();
            // A scrolling level would be a sliver, so it is known by its first screen.
            let part = match scene.setup.room {
                Some(_) => scenes::extent(cart, scene),
                None => scenes::seen_from(cart, scene, figures::player_place(cart, scene).unwrap_or_default()),
            };
            render::thumbnail(&mut small, whole, cart, scene, part);
            (scene.clone(), small.into_image())
        });
        canvas.blit(image, image.bounds(), area.x, area.y, Flip::NONE);
    }
}
