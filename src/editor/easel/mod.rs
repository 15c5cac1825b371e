//! Painting on an image: the tools, the canvas and the colours, for any editor that has pixels to paint.
//!
//! The easel never touches the cart. Its owner shows it an image and stores the [`Change`] that comes back.

mod actions;
mod canvas;
mod clip;
mod palette;
pub mod pixels;
mod scenery;
mod selection;
mod stroke;
mod toolbar;
mod viewport;

pub use palette::HEIGHT as PALETTE_HEIGHT;
pub use stroke::Tool;
pub use toolbar::WIDTH as TOOLBAR_WIDTH;
pub use viewport::Placement;

use self::selection::Selection;
use self::stroke::{Pen, Stroke};
use self::viewport::Viewport;
use super::grid::Cell;
use crate::cart::Colours;
use crate::gfx::Image;

#[derive(Default)]
pub struct Easel {
    pen: Pen,
    gesture: Option<Gesture>,
    /// Where the last stroke ended, which Shift draws a line from.
    last_pixel: Option<Cell>,
    shows_grid: bool,
    /// The maker wants the canvas to have all the room.
    pub is_wide: bool,
    /// Where the canvas was last shown.
    pub placement: Placement,
    /// The tool to go back to after the picker.
    painting_tool: Tool,
    shows_own_colours: bool,
    is_mixing: bool,
}

/// What undo should bring back. Start a new one for each image.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    viewport: Viewport,
    selection: Option<Selection>,
}

/// What is being painted.
pub struct Subject<'a> {
    pub image: &'a Image,
    pub colours: &'a Colours,
    /// For each of those, whether it belongs to a film.
    pub reserved: &'a [bool],
    /// Shown faintly behind it.
    pub onion_skins: &'a [OnionSkin],
    /// The distance between the grid's strong lines.
    pub grid: Cell,
    /// If it is made of whole tiles, the flags of each, row by row.
    pub flags: &'a [u8],
}

pub struct OnionSkin {
    pub image: Image,
    pub offset: Cell,
    /// Earlier ones are red, and later ones blue.
    pub is_later: bool,
}

pub struct Change {
    /// For the history.
    pub name: &'static str,
    /// As large as the subject.
    pub image: Image,
    /// The cart's colours, if pasting has added to them.
    pub colours: Option<Colours>,
    /// As many as the subject has, if a cut has taken them or a paste has brought them.
    pub flags: Option<Vec<u8>>,
}

enum Gesture {
    Stroke(Box<Stroke>),
    /// From this pixel.
    Select(Cell),
    /// Holding the selection this far from its corner.
    Move(Cell),
    Pick,
    Pan,
}

impl Change {
    fn new(name: &'static str, image: Image) -> Change {
        Change { name, image, colours: None, flags: None }
    }
}

impl Pose {
    pub fn has_selection(&self) -> bool {
        self.selection.is_some()
    }

    pub fn deselect(&mut self) {
        self.selection = None;
    }
}

impl Easel {
    pub fn tool(&self) -> Tool {
        self.pen.tool
    }

    pub fn take_up(&mut self, tool: Tool) {
        self.pen.tool = tool;
        if !matches!(tool, Tool::Eraser | Tool::Picker | Tool::Select | Tool::Pan | Tool::Lent) {
            self.painting_tool = tool;
        }
    }

    /// Goes back to the last tool that paints.
    pub fn resume_painting(&mut self) {
        self.pen.tool = self.painting_tool;
    }

    /// Whoever chooses a colour means to paint with it.
    fn choose_colour(&mut self, colour: u8) {
        self.pen.colour = colour;
        self.shows_own_colours = usize::from(colour) >= Colours::FIRST;
        self.resume_painting();
    }
}
