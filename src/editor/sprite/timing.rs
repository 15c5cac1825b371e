//! The settings of an animation and of its frame: hold, direction, hot spot and action point.

use super::SpriteEditor;
use super::frames::{Frame, Place};
use crate::cart::Setting;
use crate::cart::property::{Property, Range};
use crate::editor::Document;
use crate::editor::easel::Tool;
use crate::editor::grid::Cell;
use crate::editor::kit::*;
use crate::gfx::colour;
use crate::limits::DIRECTIONS;

/// The range of the two properties.
const FARTHEST_SPOT: i32 = 256;

const HOTSPOT: Command = command(
    "paint_hotspot",
    "Place the hot spot",
    "j",
    "The point that the object's position means, such as its feet.",
);
const ACTION_POINT: Command =
    command("paint_action", "Place the action point", "shift+j", "The point that the object's shots come from.");
const ONION_SKIN: Command =
    command("paint_onion", "Onion skin", "k", "Shows the frame before in red, and the frame after in blue.");
const HOLD: Command = command("", "How long a frame shows, in 60ths of a second", "", "");
const FOR_FRAME: Command = command("", "Set this frame only", "", "The hold and the two points are set for one frame.");
const DIRECTION: Command =
    command("", "The way that this art faces", "", "An object shows the nearest direction drawn, or its mirror image.");
const ONCE: Command = command("", "Play once", "", "It stops on its last frame, instead of going round.");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spot {
    #[default]
    Hot,
    Action,
}

pub fn direction_name(direction: u8) -> String {
    Range::Direction.write(&Setting::Number(direction.into())).replace('_', " ")
}

impl SpriteEditor {
    pub(super) fn show_timing(
        &mut self,
        ui: &mut Ui,
        rows: [Rect; 3],
        document: &mut Document,
        place: Place,
        frame: Frame,
    ) {
        let [mut tools, scope, mut way] = rows;
        self.timeline.shows_onion_skin ^= ui.tool(tools.cut_left(BUTTON), ONION_SKIN, self.timeline.shows_onion_skin);
        for (spot, command) in [(Spot::Hot, HOTSPOT), (Spot::Action, ACTION_POINT)] {
            let is_on = self.easel.tool() == Tool::Lent && self.timeline.spot == spot;
            tools.cut_left(GAP);
            match ui.tool(tools.cut_left(BUTTON), command, is_on) {
                true if is_on => self.easel.resume_painting(),
                true => {
                    self.timeline.spot = spot;
                    self.easel.take_up(Tool::Lent);
                }
                false => {}
            }
        }
        let is_for_frame = self.timeline.is_for_frame;
        if let Some(hold) = ui.number_field(tools.cut_right(30), HOLD, frame.hold, 1..=3600) {
            document.edit("hold", |cart| place.set(cart, Property::Hold, Setting::Number(hold), is_for_frame));
        }
        ui.label(tools.cut_right(24), "Hold");
        self.timeline.is_for_frame ^= ui.toggle(scope, FOR_FRAME, is_for_frame);

        let cart = document.cart();
        let animation = &cart.kinds[place.kind].animations[place.animation];
        if ui.toggle(way.cut_left(62), ONCE, animation.once) {
            document.edit("play once", |cart| place.animation_mut(cart).once ^= true);
        }
        let mut ways: Vec<u8> = (0..DIRECTIONS as u8).collect();
        ways.sort_by_key(|way| way % 4 != 0);
        let names = || ways.iter().map(|&way| direction_name(way));
        if let Some(index) = ui.dropdown(way, DIRECTION, &direction_name(animation.direction), names) {
            document.edit("direction", |cart| place.animation_mut(cart).direction = ways[index]);
        }
    }

    /// Marks the two points on the canvas, and lets the one in hand be put down.
    pub(super) fn show_spots(&mut self, ui: &mut Ui, document: &mut Document) {
        let Some(frame) = self.current_frame(document) else { return };
        let (placement, is_placing) = (self.easel.placement, self.easel.tool() == Tool::Lent);
        let drag = ui.drag(placement.area).filter(|drag| drag.button == MouseButton::Left && !ui.is_down(Key::Space));
        if let Some(drag) = drag.filter(|_| is_placing) {
            let (x, y) = placement.pixel_at(drag.at);
            let setting = Setting::Numbers([x, y].map(|at| at.clamp(-FARTHEST_SPOT, FARTHEST_SPOT)).to_vec());
            let (name, property) = match self.timeline.spot {
                Spot::Hot => ("hot spot", Property::Hotspot),
                Spot::Action => ("action point", Property::ActionPoint),
            };
            let place = self.place(document);
            document.edit(name, |cart| place.set(cart, property, setting, self.timeline.is_for_frame));
        }
        ui.clipped(placement.area, |ui| {
            ui.paint(|canvas| {
                let mut mark = |(x, y): Cell, icon, colour| {
                    let pixel = placement.on_screen(Rect::new(x, y, 1, 1));
                    let (dot, icon_place) = (pixel.middle(2, 2), pixel.middle(9, 9));
                    if is_placing {
                        canvas.outlined_icon(icon_place.x, icon_place.y, icon, TEXT);
                    } else if placement.scale() >= 4 {
                        canvas.rounded(dot.inset(-1, -1), SHADOW);
                        canvas.fill_rect(dot, colour);
                    }
                };
                mark(frame.action_point, ACTION_POINT.icon, colour::LIGHT_BLUE);
                mark(frame.hotspot, HOTSPOT.icon, BAD);
            })
        });
    }
}
