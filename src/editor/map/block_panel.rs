//! The block-map tool: joins the blocks drawn in a scene into a random map, and keeps the one that the maker likes.

use std::sync::Arc;

use super::panels::{pair, row};
use super::{Here, render, scene_menu, scenes};
use crate::cart::{Bank, Scene, Setup};
use crate::editor::Document;
use crate::editor::kit::*;
use crate::editor::object::form::Form;
use crate::stage::blocks::{BlockSet, Plan, SIZES};

const PREVIEW_HEIGHT: i32 = 74;
const MOST_BLOCKS_A_SIDE: i32 = 64;
const ANOTHER: Command = command("map_scatter", "Another map: the next seed", "shift+n", "");
const KEEP: Command = command("", "Keep it as a scene", "shift+k", "Adds this map as a scene like any other.");
const HOW: &str = "Draw blocks in the squares. On the last layer, mark each exit with any tile.";

pub struct Blocks {
    /// Of a block, in tiles.
    pub side: i32,
    plan: Plan,
    made: Option<Made>,
}

/// A map, or why there is none, and what it was made from.
struct Made {
    from: (Arc<Scene>, Vec<Arc<Bank>>, i32, Plan),
    map: Result<Scene, String>,
}

impl Default for Blocks {
    fn default() -> Blocks {
        Blocks { side: 4, plan: Plan { columns: 6, rows: 4, loops: 20, seed: 1 }, made: None }
    }
}

impl Blocks {
    pub(super) fn rows(&mut self, form: &mut Form, document: &mut Document, here: &Here) {
        let (sides, plan) = (*SIZES.start() as i32..=*SIZES.end() as i32, &mut self.plan);
        let side = row(form, "Block", |ui, area| ui.slider(area, "The side of a block, in tiles", self.side, sides));
        self.side = side.unwrap_or(self.side);
        let blocks = (plan.columns as i32, plan.rows as i32);
        if let Some((columns, rows)) = pair(form, ("Map", "Blocks across and down"), blocks, 1..=MOST_BLOCKS_A_SIDE) {
            (plan.columns, plan.rows) = (columns as usize, rows as usize);
        }
        let hint = "The percentage of spare exits that are opened";
        plan.loops = row(form, "Loops", |ui, area| ui.slider(area, hint, plan.loops as i32, 0..=100))
            .map_or(plan.loops, |loops| loops as u32);
        let seed = row(form, "Seed", |ui, mut area| {
            let next = ui.tool(area.cut_right(BUTTON), ANOTHER, false).then(|| (plan.seed as i32 + 1) % 1_000_000);
            ui.number_field(area, "The same seed gives the same map", plan.seed as i32, 0..=999_999).or(next)
        });
        plan.seed = seed.map_or(plan.seed, |seed| seed as u64);

        match self.map(here) {
            Ok(map) => {
                if let Some(area) = form.row(PREVIEW_HEIGHT) {
                    let whole = scenes::extent(&here.cart, map);
                    form.ui.fill(area, WELL);
                    form.ui.paint(|canvas| render::thumbnail(canvas, area.inset(1, 1), &here.cart, map, whole));
                }
                if form.row(BUTTON).is_some_and(|area| form.ui.button(area, KEEP)) {
                    let scene = Scene { name: scenes::free_name(&here.cart, "maze"), ..map.clone() };
                    scene_menu::add(document, "keep a block map", scene);
                }
            }
            Err(cause) => {
                if let Some(area) = form.row(PREVIEW_HEIGHT - 2 * LINE) {
                    form.ui.paint(|canvas| _ = canvas.paragraph(area, &format!("No map yet: {cause}."), WARNING));
                }
                form.remark(HOW);
            }
        }
    }

    fn map(&mut self, here: &Here) -> &Result<Scene, String> {
        let (side, plan) = (self.side, self.plan);
        self.made.take_if(|Made { from: (scene, banks, old_side, old_plan), .. }| {
            let same_banks = banks.iter().map(Arc::as_ptr).eq(here.cart.banks.iter().map(Arc::as_ptr));
            !(Arc::ptr_eq(scene, &here.scene) && same_banks && (*old_side, *old_plan) == (side, plan))
        });
        let make = || {
            let map = BlockSet::read(&here.scene, &here.cart.banks, side as usize).and_then(|blocks| blocks.join(plan));
            let map = map.map_err(|error| error.to_string()).map(|map| Scene {
                layers: map.layers.into_iter().map(Arc::new).collect(),
                objects: Arc::new(map.objects),
                setup: Arc::new(Setup { room: None, size: None, ..Setup::clone(&here.scene.setup) }),
                ..Scene::default()
            });
            Made { from: (here.scene.clone(), here.cart.banks.to_vec(), side, plan), map }
        };
        &self.made.get_or_insert_with(make).map
    }
}
