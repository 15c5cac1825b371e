//! A small room in which a kind is tried out. It is a real cart on a real machine, so it shows what the game will do.

use std::sync::Arc;

use super::pictures::{self, CELL, Cut};
use crate::cart::property::{Movement, ObjectType, Property};
use crate::cart::{Bank, Cart, Colours, Kind, MAIN_FILE, Placed, Scene, Setting, Settings, Setup, Tile, TileLayer};
use crate::console::{Boot, Input, Machine};
use crate::editor::kit::*;
use crate::gfx::Flip;
use crate::limits::{BANKS, FRAMES_PER_SECOND};
use crate::stage::{Config, Object};

pub const ARENA: i32 = 13 * CELL;
const ROOM: Rect = Rect::new(0, 0, ARENA, ARENA);
/// It falls asleep this long after it was last used, so that an idle editor costs nothing.
const AWAKE_FRAMES: u64 = 10 * FRAMES_PER_SECOND as u64;
const LEADER: &str = "arena leader";

const SIDE_VIEW: &str = "
    ............. ............. ............. ............. ............. ..H----...... ..H..........
    ..H.......... ..H.......--- ..H.......... ..H.......... ..H........## #############";
const TOP_VIEW: &str = "
    ############# #...........# #...........# #...........# #.......#...# #...........# #...........#
    #...........# #...........# #..........## #..........## #.........### #############";
/// For objects too large for the others, and for those that never meet a wall.
const BARE: &str = "
    ............. ............. ............. ............. ............. ............. .............
    ............. ............. ............. ............. ............. #############";
/// Tiles 1, 2 and 3, whose flags are solid, one-way and ladder: a letter, a colour, and a byte for each row.
const TILES: [(char, u8, [u8; 8]); 3] = [
    ('#', 0x2e, [0xfe, 0xfe, 0xfe, 0, 0xef, 0xef, 0xef, 0]),
    ('-', 0x39, [0xff, 0xff, 0x42, 0, 0, 0, 0, 0]),
    ('H', 0x39, [0x42, 0x7e, 0x42, 0x42, 0x42, 0x7e, 0x42, 0x42]),
];

const RESTART: Command = command("undo", "Start the arena again", "r", "Puts the object back where it began.");
const PAUSE: Command = command("pause", "Pause the arena", "space", "It also rests by itself when it is left alone.");
const BOXES: Command = command("rectangle", "Show its box", "b", "The box is what walls stop and other objects touch.");

#[derive(Default)]
pub struct Arena {
    machine: Option<Machine>,
    /// What the machine was made from.
    tried: Option<(Arc<Kind>, Arc<Cart>)>,
    config: Option<Config>,
    /// The machine as it began.
    start: Option<Machine>,
    sleeps_at: u64,
    is_paused: bool,
    shows_box: bool,
}

impl Arena {
    pub fn show(&mut self, ui: &mut Ui, mut area: Rect, cart: &Arc<Cart>, kind: &Arc<Kind>) {
        let (room, mut bar) = (area.cut_top(ARENA), area);
        if ui.tool(bar.cut_right(BUTTON), RESTART, false) {
            (self.tried, self.is_paused) = (None, false);
        }
        self.is_paused ^= ui.tool(bar.cut_right(BUTTON), PAUSE, self.is_paused);
        self.shows_box ^= ui.tool(bar.cut_right(BUTTON), BOXES, self.shows_box);
        self.follow(ui, cart, kind);
        let keys = self.config.as_ref().map_or("", |config| match config.movement {
            Movement::Platform => "←→ Z to try",
            Movement::Mouse => "Point to try",
            Movement::Echo | Movement::Link => "Arrows lead",
            _ if config.is_steered() => "Try: arrows",
            _ => "",
        });
        ui.paint(|canvas| _ = canvas.label(bar, keys, GOOD));
        ui.hint(room, "The arena. Z is button A, as in the game");
        self.run(ui, room);
        // A film brings colours of its own.
        if let Some(machine) = self.machine.as_ref().filter(|_| pictures::sort(kind) == ObjectType::Film) {
            let palette = &machine.frame().palette;
            ui.show_colours(Colours(std::array::from_fn(|slot| Some(palette.0[Colours::FIRST + slot]))));
        }
        ui.clipped(room, |ui| {
            ui.paint(|canvas| {
                canvas.fill_rect(room, WELL);
                if let Some(machine) = &self.machine {
                    canvas.art(|canvas| _ = canvas.blit(&machine.frame().image, ROOM, room.x, room.y, Flip::NONE));
                }
                if let Some(object) = self.object().filter(|_| self.shows_box) {
                    canvas.rect(
                        Rect::from(object.config.body).moved(room.x + object.pixel().x, room.y + object.pixel().y),
                        GOOD,
                    );
                    canvas.set_pixel(room.x + object.pixel().x, room.y + object.pixel().y, BAD);
                }
            })
        });
    }

    /// Makes a new machine whenever the kind or the art has changed. A player's object stays where it was.
    fn follow(&mut self, ui: &mut Ui, cart: &Arc<Cart>, kind: &Arc<Kind>) {
        let tried = self.tried.as_ref();
        if tried.is_some_and(|(old_kind, old_cart)| Arc::ptr_eq(old_kind, kind) && Arc::ptr_eq(old_cart, cart)) {
            return;
        }
        let config = Config::new(kind.clone(), &cart.banks);
        let is_alike =
            |old: &Config| (old.movement, old.body, &old.kind.name) == (config.movement, config.body, &kind.name);
        let stays = tried.is_some() && config.is_steered() && self.config.as_ref().is_some_and(is_alike);
        let mut machine =
            Machine::new(Arc::new(arena_cart(cart, &config, self.place().filter(|_| stays))), Boot::default());
        self.machine = machine.step(&Input::default()).is_ok().then_some(machine);
        self.start.clone_from(&self.machine);
        (self.tried, self.config) = (Some((kind.clone(), cart.clone())), Some(config));
        self.sleeps_at = ui.frame() + AWAKE_FRAMES;
    }

    /// The object on trial, while it is still there.
    fn object(&self) -> Option<&Object> {
        let stage = self.machine.as_ref()?.stage();
        stage.awake(stage.find_kind(&self.config.as_ref()?.kind.name)?).next().map(|slot| stage.object(slot))
    }

    fn place(&self) -> Option<(i32, i32)> {
        self.object()
            .map(|object| (object.pixel().x, object.pixel().y))
            .filter(|(x, y)| ROOM.inset(-ARENA, -ARENA).contains(*x, *y))
    }

    fn run(&mut self, ui: &mut Ui, room: Rect) {
        let mut input = Input::default();
        // Anyone's buttons work it, whichever player it belongs to.
        let is_plain = !ui.is_down(Key::Ctrl) && !ui.is_down(Key::Alt);
        input.buttons.fill(ui.buttons().into_iter().filter(|_| is_plain).fold(0, |all, buttons| all | buttons));
        (input.mouse.x, input.mouse.y) = match ui.hover(room) {
            true => (ui.mouse().0 - room.x, ui.mouse().1 - room.y),
            false => (ARENA / 2, ARENA / 2),
        };
        self.is_paused &= input.buttons[0] == 0;
        if input.buttons[0] != 0 || ui.mouse_moved() {
            self.sleeps_at = ui.frame() + AWAKE_FRAMES;
        }
        if self.is_paused || ui.frame() >= self.sleeps_at || ui.has_overlay() {
            return;
        }
        ui.wake_in(1);
        if ui.is_new_frame() {
            // An object that has vanished or left starts again.
            if self.place().is_none() {
                self.machine.clone_from(&self.start);
            }
            self.machine.take_if(|machine| machine.step(&input).is_err());
        }
    }
}

fn arena_cart(cart: &Cart, config: &Config, place: Option<(i32, i32)>) -> Cart {
    let (mut kind, body) = (Kind::clone(&config.kind), Rect::from(config.body));
    let is_led = matches!(config.movement, Movement::Echo | Movement::Link);
    let falls = config.gravity > 0 && !is_led;
    let plan = match config.movement {
        _ if body.width.max(body.height) > 3 * CELL || config.sort() != ObjectType::Active => BARE,
        Movement::Path | Movement::Mouse | Movement::Echo | Movement::Link => BARE,
        _ if falls && config.movement != Movement::Ball => SIDE_VIEW,
        _ => TOP_VIEW,
    };
    let (x, y) = place.unwrap_or(match config.movement {
        _ if config.sort() == ObjectType::Film => (0, 0),
        _ if config.sort() != ObjectType::Active => {
            ([4, ARENA / 2, ARENA - 4][config.get(Property::Align) as usize], ARENA / 3)
        }
        Movement::Ball => (ARENA / 2, ARENA / 2),
        _ if falls => (ARENA / 2, ARENA - CELL - body.bottom()),
        Movement::Patrol | Movement::Bullet | Movement::Straight | Movement::Path => (4 * CELL, 7 * CELL),
        _ => (ARENA / 2, 7 * CELL),
    });
    kind.settings.retain(|property, _| ![Property::Target, Property::Recording, Property::Area].contains(property));
    let placed = |name: &str, x, y| Placed { kind: name.to_owned(), x, y, ..Placed::default() };
    let (mut kinds, mut objects) = (Vec::new(), vec![placed(&kind.name, x, y)]);
    if is_led {
        let settings = Settings::from([(Property::Movement, Setting::Number(Movement::Eight as i32))]);
        kinds.push(Arc::new(Kind { name: LEADER.to_owned(), settings, ..Kind::default() }));
        kind.settings.insert(Property::Target, Setting::Text(LEADER.to_owned()));
        objects.insert(0, placed(LEADER, x - CELL, 4 * CELL));
        objects.extend((0..3 * config.get(Property::Chain)).map(|_| placed(&kind.name, x, y)));
    }

    let is_used = |bank: usize| {
        let frames =
            kind.animations.iter().flat_map(|animation| animation.frames.iter().map(move |frame| (animation, frame)));
        pictures::number(&[&kind.settings], Property::Bank) as usize == bank
            || frames.into_iter().any(|(animation, frame)| Cut::of_frame(&kind, animation, frame).bank == bank)
    };
    let bank = (0..BANKS).rev().find(|&bank| !is_used(bank)).unwrap_or(BANKS - 1);
    let tile = |letter| Tile(TILES.iter().position(|(own, ..)| *own == letter).map_or(0, |index| index as u16 + 1));
    let tiles = plan.split_whitespace().flat_map(str::chars).map(tile).collect();
    let side = (ARENA / CELL) as usize;
    let layers = vec![Arc::new(TileLayer { bank, tiles, ..TileLayer::new(side, side) })];
    let setup = Arc::new(Setup { background: Some(0), viewport: Some(ROOM), ..Setup::default() });
    let scene = Scene { name: "arena".to_owned(), layers, setup, objects: Arc::new(objects), ..Scene::default() };

    let mut banks = cart.banks.clone();
    banks[bank] = Arc::new(tile_bank());
    kinds.push(Arc::new(kind));
    Cart {
        banks,
        kinds,
        scenes: vec![Arc::new(scene)],
        globals: cart.globals.clone(),
        colours: cart.colours.clone(),
        films: cart.films.clone(),
        ..Cart::from_code(MAIN_FILE, "")
    }
}

fn tile_bank() -> Bank {
    let mut bank = Bank::default();
    for (index, (_, colour, rows)) in TILES.into_iter().enumerate() {
        bank.flags[index + 1] = 1 << index;
        for (y, bits) in (0..).zip(rows) {
            (0..CELL)
                .filter(|x| bits << x & 0x80 != 0)
                .for_each(|x| bank.image.set((index as i32 + 1) * CELL + x, y, colour));
        }
    }
    bank
}
