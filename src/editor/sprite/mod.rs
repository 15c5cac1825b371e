//! The Sprite editor: an easel, over a sprite of a bank, a picture, or a frame of a kind's animation.

mod frames;
mod pictures;
mod sheet;
mod surface;
mod tiles;
mod timeline;
mod timing;

use self::surface::Surface;
use super::easel::{self, Easel, Pose, Subject, Tool};
use super::kit::*;
use super::{Document, Editor, Target};
use crate::cart::Cart;
use crate::gfx::Image;
use crate::limits::BANKS;

const STRIP_HEIGHT: i32 = 32;
const SIDE_WIDTH: i32 = 128 + 2 * GAP;

const PAGES: [(Page, Command); 3] = [
    (Page::Sprites, command("", "Sprites", "shift+1", "Sprites and tiles, in eight banks.")),
    (Page::Pictures, command("", "Pictures", "shift+2", "Titles and backdrops, as large as the screen.")),
    (Page::Animate, command("", "Animate", "shift+3", "The animations of an object, frame by frame.")),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Page {
    #[default]
    Sprites,
    Pictures,
    Animate,
}

#[derive(Clone, Default)]
pub struct View {
    page: Page,
    sheet: sheet::Sheet,
    picture: String,
    animation: usize,
    frame: usize,
    pose: Pose,
    /// What the pose is a pose of.
    posed: Option<Surface>,
}

#[derive(Default)]
pub struct SpriteEditor {
    view: View,
    easel: Easel,
    timeline: timeline::Timeline,
    /// How far the strip of pictures is scrolled.
    gallery_scroll: Scroll,
}

/// The places that each page fills in its own way.
#[derive(Clone, Copy)]
struct Panels {
    /// Beside the pages' tabs.
    header: Rect,
    strip: Rect,
    /// Three rows, under the colours.
    details: [Rect; 3],
}

/// How far a strip is scrolled. It follows what is chosen only when that changes.
#[derive(Clone, Copy, Default)]
struct Scroll {
    offset: i32,
    revealed: Option<(i32, i32)>,
}

impl Scroll {
    /// `chosen` is where something starts and ends along the strip.
    fn update(&mut self, by: i32, chosen @ (start, end): (i32, i32), visible: i32, total: i32) -> i32 {
        if self.revealed.replace(chosen) != Some(chosen) {
            self.offset = self.offset.max(end - visible).min(start);
        }
        self.offset = (self.offset + by).min(total - visible).max(0);
        self.offset
    }
}

impl Editor for SpriteEditor {
    const TAB: Command<'static> = command(
        "sprite",
        "Sprite",
        "ctrl+2",
        "Choose a place in the strip at the foot, and a colour, and draw. Tick Solid to make it a wall.",
    );

    type View = View;

    fn view(&mut self) -> &mut View {
        &mut self.view
    }

    fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        let mut rest = BODY;
        let toolbar = rest.cut_left(easel::TOOLBAR_WIDTH);
        let mut wide_canvas = rest;
        let swatch = wide_canvas.cut_right(BUTTON + GAP).cut_top(2 * BUTTON).inset(1, GAP);
        let mut foot = rest.cut_bottom(ROW + STRIP_HEIGHT + 3);
        let mut side = rest.cut_right(SIDE_WIDTH).inset(GAP, GAP);
        let is_wide = self.easel.is_wide && self.surface(document).is_some();
        let image = self.show_easel(ui, document, toolbar, if is_wide { wide_canvas } else { rest });
        if is_wide {
            self.easel.show_swatch(ui, swatch);
        }

        // Hidden panels keep their keys.
        ui.clipped(if is_wide { Rect::default() } else { BODY }, |ui| {
            self.easel.show_palette(ui, side.cut_top(easel::PALETTE_HEIGHT), document, &image);
            side.cut_top(GAP);
            foot.cut_top(1);
            foot.cut_right(GAP);
            let mut header = foot.cut_top(ROW);
            let page = PAGES.iter().position(|(page, _)| *page == self.view.page).unwrap_or(0);
            let turned_to = ui.tabs(header.cut_left(130), &PAGES.map(|(_, command)| command), page);
            header.cut_left(2 * GAP);
            let details = [0, 1, 2].map(|row| Rect { y: side.y + row * (ROW + 1), height: ROW, ..side });
            let panels = Panels { header, strip: foot.inset(0, 1), details };
            match self.view.page {
                Page::Sprites => self.view.sheet.show(ui, document, panels),
                Page::Pictures => self.show_pictures(ui, document, panels),
                Page::Animate => self.show_timeline(ui, document, panels),
            }
            if let Some(index) = turned_to {
                self.view.page = PAGES[index].0;
            }
        });
        self.easel.show_mixer(ui, Rect::new(side.x - 1, side.y, side.width + 1, 74), document);
    }

    fn reveal(&mut self, target: &Target, cart: &Cart) -> bool {
        match target {
            Target::Sprite { bank, sprite } => {
                self.view.sheet.reveal(cart, *bank, *sprite);
                self.view.page = Page::Sprites;
            }
            Target::Picture(name) => {
                self.view.picture.clone_from(name);
                self.view.page = Page::Pictures;
            }
            Target::Animations(_) => {
                (self.view.animation, self.view.frame) = (0, 0);
                self.view.page = Page::Animate;
            }
            _ => return false,
        }
        self.easel.is_wide = false;
        true
    }
}

impl SpriteEditor {
    /// Brings the view into line with the cart, and says what it is on.
    fn surface(&mut self, document: &mut Document) -> Option<Surface> {
        let (cart, view) = (document.cart(), &mut self.view);
        document.focus.bank = document.focus.bank.min(BANKS - 1);
        view.sheet.settle(&cart, document.focus.bank);
        match view.page {
            Page::Sprites => Some(Surface::Bank(document.focus.bank, view.sheet.part)),
            Page::Pictures => {
                if !cart.pictures.contains_key(&view.picture) {
                    view.picture.clone_from(cart.pictures.keys().next()?);
                }
                Some(Surface::Picture(view.picture.clone()))
            }
            Page::Animate => self.current_frame(document).map(|frame| Surface::Bank(frame.bank, frame.part)),
        }
    }

    /// The canvas and the tools. Gives the image that was shown.
    fn show_easel(&mut self, ui: &mut Ui, document: &mut Document, toolbar: Rect, canvas: Rect) -> Image {
        let (surface, cart) = (self.surface(document), document.cart());
        let image = surface.as_ref().map_or_else(|| Image::new(1, 1), |surface| surface.read(&cart));
        if self.view.posed != surface {
            // Stepping through frames or tiles keeps the zoom.
            match self.view.posed.as_ref().is_some_and(|old| old.read(&cart).bounds() == image.bounds()) {
                true => self.view.pose.deselect(),
                false => self.view.pose = Pose::default(),
            }
            self.view.posed.clone_from(&surface);
            document.end_run();
        }
        if self.view.page != Page::Animate && self.easel.tool() == Tool::Lent {
            self.easel.resume_painting();
        }
        let onion_skins = self.onion_skins(document);
        let grid = self.view.sheet.grid(&cart, document, image.bounds());
        let tiles = if self.view.page == Page::Sprites { self.view.sheet.tiles(&cart, document) } else { Vec::new() };
        let flags: &Vec<u8> = &tiles.iter().map(|&tile| cart.banks[document.focus.bank].flags[tile]).collect();
        let (colours, reserved) = (&*cart.colours, &cart.film_colours());
        let subject = Subject { image: &image, colours, reserved, onion_skins: &onion_skins, grid, flags };
        let pose = &mut self.view.pose;
        let painted = surface.as_ref().and_then(|_| self.easel.show_canvas(ui, canvas, pose, &subject));
        let acted = ui.enabled(surface.is_some(), |ui| self.easel.show_toolbar(ui, toolbar, pose, &subject));
        match (&surface, painted.or(acted)) {
            (Some(surface), Some(change)) => surface.store(document, change, &tiles),
            (Some(_), None) => {}
            (None, _) if self.view.page == Page::Pictures => self.offer_picture(ui, document, canvas),
            (None, _) => self.offer_animation(ui, document, canvas),
        }
        if self.view.page == Page::Animate {
            self.show_spots(ui, document);
        }
        image
    }
}

/// What a canvas says when there is nothing to paint on. Gives whether its button was pressed.
fn empty_canvas(ui: &mut Ui, area: Rect, text: &str, button: Command) -> bool {
    let mut inside = area.middle(area.width - 16, 6 * LINE + BUTTON);
    let place = inside.cut_bottom(BUTTON).middle(text_width(button.name) + 24, BUTTON);
    ui.paint(|canvas| {
        canvas.fill_rect(area, WELL);
        for line in wrapped(text, columns(FONT, inside.width), 5) {
            canvas.centred_label(inside.cut_top(LINE), &line, SOFT);
        }
    });
    ui.button_with(place, button.name, button, true)
}
