//! The stage as Lua sees it, and its share of each frame.

mod blocks;
mod definition;
mod game;
mod handles;
mod methods;
mod objects;
mod picking;
mod reload;
mod scenes;
mod words;

pub(super) use blocks::GROUP as BLOCKS;
pub(super) use game::GROUP as GAME;
pub(in crate::console) use handles::slot_of;
pub(super) use methods::GROUP as METHODS;
pub(super) use objects::GROUP as OBJECTS;
pub(super) use picking::GROUP as EVENTS;
pub(super) use scenes::GROUP as SCENES;

use super::call::{Call, Result};
use super::{Code, Native, charge_for_drawing};
use crate::cart::{Cart, globals};
use crate::console::hardware::Hardware;
use crate::console::input::{Button, MouseButton};
use crate::limits::SPRITES_PER_FRAME;
use crate::lua::{Lua, NativeResult, Reply, Root, Table, Value, Vm};
use crate::stage::space::{Pixel, pair};
use crate::stage::{Curb, KindId, Outside, Pad, Sheet, Slot, compile};

/// What ties the stage to one Lua state.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bridge {
    roots: Option<Roots>,
    words: words::Words,
    /// By kind, the table that `kind` was given.
    definitions: Vec<Option<Root>>,
    /// Kept only so that their memory is used again.
    kinds: Vec<KindId>,
    slots: Vec<Slot>,
    /// Until a cart uses the stage, its frames cost nothing.
    pub is_in_use: bool,
    /// The cart calls `draw_scene`, so the console does not.
    draws_itself: bool,
    pub was_rewound: bool,
}

#[derive(Clone, Copy, Debug)]
struct Roots {
    metatable: Root,
    list_metatable: Root,
    /// What `picked` gives a loop to call.
    next_row: Value,
    methods: Root,
    globals: Root,
    forget_sheets: Root,
    /// By [`Part`].
    parts: [Root; 3],
}

/// The stage's turns in a frame.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// Movements and events, before `_update`.
    Play,
    /// Removal and drawing, before `_draw`.
    Show,
    /// Over whatever `_draw` drew.
    Dialogue,
}

impl Bridge {
    /// The table that carts know as `globals`.
    pub(in crate::console) fn globals(&self, vm: &Vm) -> Table {
        rooted_table(vm, self.roots().globals)
    }

    fn roots(&self) -> &Roots {
        self.roots.as_ref().expect("the API is installed before a cart runs")
    }
}

impl Hardware {
    /// The function that takes one of the stage's turns, if it has anything to do.
    pub(in crate::console) fn stage_part(&mut self, vm: &Vm, part: Part) -> Option<Value> {
        let is_wanted = match part {
            Part::Play | Part::Show => self.bridge.is_in_use,
            Part::Dialogue => self.stage.dialogue.is_open(),
        };
        if matches!(part, Part::Show) && !is_wanted {
            self.stage.room.frame += 1;
        }
        is_wanted.then(|| vm.rooted(self.bridge.roots().parts[part as usize]))
    }

    /// Whether dialogue holds play in this frame.
    pub(in crate::console) fn is_held(&self) -> bool {
        self.bridge.is_in_use && !self.stage.is_playing()
    }
}

/// Whether a cart is a game even with no code.
pub(in crate::console) fn has_stage(cart: &Cart) -> bool {
    !(cart.scenes.is_empty() && cart.kinds.is_empty() && cart.events.is_empty())
}

/// What `bios/stage.lua` is given, and carts are not.
const BIOS_ONLY: &[(&str, Native)] = &[
    ("begin_frame", begin_frame),
    ("compile", compile_sheet),
    ("fired", fired),
    ("nothing", |_, _| Ok(Reply::NONE)),
    ("use_sheet", |hardware, vm| {
        hardware.stage.room.sheet = [Sheet::Code, Sheet::Cart, Sheet::Scene][vm.integer_arg(0)? as usize];
        Ok(Reply::NONE)
    }),
    ("use", |hardware, _| {
        hardware.bridge.is_in_use = true;
        Ok(Reply::NONE)
    }),
    ("define", |hardware, vm| definition::define(hardware, &mut Call::new(vm, "kind"))),
    ("rows", |hardware, vm| picking::rows(hardware, &mut Call::new(vm, "picked"))),
    ("keep_rows", |hardware, vm| picking::keep_rows(hardware, &mut Call::new(vm, "also_if"))),
    ("begin_alternatives", picking::begin_alternatives),
    ("note_alternative", |hardware, vm| picking::note_alternative(hardware, &mut Call::new(vm, "either"))),
    ("end_alternatives", |hardware, vm| picking::end_alternatives(hardware, &mut Call::new(vm, "either"))),
    ("scene_name", |hardware, vm| scenes::scene_name(hardware, &mut Call::new(vm, "events"))),
    ("save", |hardware, vm| game::save(hardware, &mut Call::new(vm, "save_game"))),
    ("load", |hardware, vm| game::load(hardware, &mut Call::new(vm, "load_game"))),
    ("save_recording", |hardware, vm| game::save_recording(hardware, &mut Call::new(vm, "save_recording"))),
    ("load_recording", |hardware, vm| game::load_recording(hardware, &mut Call::new(vm, "load_recording"))),
];

/// The rest of the API must be there already.
pub(super) fn install(lua: &mut Lua<Hardware>, hardware: &mut Hardware) -> Result<()> {
    let [metatable, list_metatable, methods, values, bios] =
        [lua.table()?, lua.table()?, lua.table()?, lua.table()?, lua.table()?];
    let natives = METHODS.functions.iter().filter_map(|method| match method.code {
        Code::Native { call, .. } => Some((methods, method.name(), call)),
        _ => None,
    });
    let handlers = [
        (metatable, "__index", handles::index as Native),
        (metatable, "__newindex", handles::new_index),
        (list_metatable, "__call", handles::next_in_list),
    ];
    for (table, name, call) in natives.chain(handlers).chain(BIOS_ONLY.iter().map(|(name, call)| (bios, *name, *call)))
    {
        let function = lua.native(name, call);
        lua.set_field(table, name, function)?;
    }
    let name = lua.string(b"object")?;
    lua.set_field(metatable, "__name", name)?;
    let own = &hardware.cart.globals;
    for (name, value) in globals::built_in().map(|(name, value)| (name.to_owned(), value)).chain(own.values.clone()) {
        lua.set_field(values, &name, handles::number(value))?;
    }
    for (name, is_on) in &own.flags {
        lua.set_field(values, name, *is_on)?;
    }

    let driver = lua.load_builtin(include_bytes!("../../../../bios/stage.lua"), "stage")?;
    super::run_bios(lua, hardware, driver, &[bios.into(), values.into()])?;
    let forget_sheets = lua.results()[1];
    let forget_sheets = lua.root(forget_sheets);
    let parts =
        [lua.results()[0], lua.native("show", show), lua.native("dialogue", draw_dialogue)].map(|part| lua.root(part));
    let next_row = lua.native("picked", picking::next_row);
    let [metatable, list_metatable, methods, globals] =
        [metatable, list_metatable, methods, values].map(|table| lua.root(table));
    hardware.bridge.roots = Some(Roots { metatable, list_metatable, next_row, methods, globals, forget_sheets, parts });
    hardware.bridge.is_in_use = has_stage(&hardware.cart);
    Ok(())
}

fn rooted_table(vm: &Vm, root: Root) -> Table {
    vm.rooted(root).as_table().expect("this root holds a table")
}

/// Charges for what the stage has done, and deals with whatever that left behind.
#[inline]
pub(in crate::console) fn settle(hardware: &mut Hardware, vm: &mut Vm) -> Result<()> {
    vm.charge(hardware.stage.take_work());
    let stage = &hardware.stage;
    if stage.curb.is_some() || !stage.departed.is_empty() || !stage.abandoned.is_empty() {
        tidy(hardware, vm)
    } else {
        Ok(())
    }
}

#[inline(never)]
fn tidy(hardware: &mut Hardware, vm: &mut Vm) -> Result<()> {
    if let Some(Curb(outcome, limit)) = hardware.stage.curb.take() {
        hardware.kept.log.notice(limit.name, || format!("frame {}: {outcome}: {limit}", hardware.frame));
    }
    hardware.stage.abandoned.drain(..).for_each(|function| vm.release(function));
    handles::release_departed(hardware, vm)
}

/// On the screen, or not far off it.
fn pointer(hardware: &Hardware) -> Pixel {
    let mouse = hardware.controls.input().mouse;
    pair(mouse.x, mouse.y).map(|part| part.clamp(-4096, 4096))
}

/// Gives the scene's name unless play is held, whether it is over another, and the functions whose wait is over.
fn begin_frame(hardware: &mut Hardware, vm: &mut Vm) -> NativeResult {
    let controls = &hardware.controls;
    let pad = |player| {
        let add = |pad: Pad, button: &Button| {
            let held = controls.button(*button, player);
            Pad {
                held: pad.held | (button.bit() * u8::from(held.is_down())),
                pressed: pad.pressed | (button.bit() * u8::from(held.is_new())),
            }
        };
        Button::ALL.iter().fold(Pad::default(), add)
    };
    let pointer = pointer(hardware);
    hardware.stage.begin_frame(&mut Outside {
        banks: &hardware.banks,
        pads: std::array::from_fn(pad),
        pointer,
        is_clicked: controls.mouse_button(MouseButton::Left).is_new(),
        random: &mut || vm.random(),
    });
    if !hardware.stage.is_playing() {
        hardware.controls.use_up_presses();
        return settle(hardware, vm).map(|()| Reply::NONE);
    }
    let due = hardware.stage.take_due();
    let list = if due.is_empty() { None } else { Some(vm.list(due.len() as u32)?) };
    for (list, (index, function)) in list.into_iter().cycle().zip((1..).zip(due)) {
        vm.set_item(list, index, vm.rooted(function))?;
        vm.release(function);
    }
    settle(hardware, vm)?;
    let name = vm.string(hardware.stage.room.scene.name.as_bytes())?;
    vm.reply_all(&[name.into(), hardware.stage.is_over_another().into(), list.into()])
}

/// Gives the chunk for the scene's sheet or the cart's, unless that is empty.
fn compile_sheet(hardware: &mut Hardware, vm: &mut Vm) -> NativeResult {
    let scene = Some(&*hardware.stage.room.scene).filter(|_| vm.arg(0).is_truthy());
    if scene.map_or(&hardware.cart.events, |scene| &scene.events).is_empty() {
        return Ok(Reply::NONE);
    }
    let source = compile::for_running(&hardware.cart, scene).source;
    let chunk = vm.load(source.as_bytes(), &compile::chunk_name(scene))?;
    vm.reply(chunk)
}

/// Counts a run of an event in the sheet that is running.
fn fired(hardware: &mut Hardware, vm: &mut Vm) -> NativeResult {
    let room = &hardware.stage.room;
    let (sheet, number) = (if room.sheet == Sheet::Scene { room.index + 1 } else { 0 }, vm.integer_arg(0)? as usize);
    let sheets = &mut hardware.kept.fired;
    if sheets.len() <= sheet {
        sheets.resize(sheet + 1, Vec::new());
    }
    if sheets[sheet].len() < number {
        sheets[sheet].resize(number, 0);
    }
    sheets[sheet][number - 1] = sheets[sheet][number - 1].saturating_add(1);
    Ok(Reply::NONE)
}

fn show(hardware: &mut Hardware, vm: &mut Vm) -> NativeResult {
    hardware.stage.end_frame();
    let has_scenery = !hardware.cart.scenes.is_empty() || !hardware.stage.kinds().is_empty();
    if has_scenery && !hardware.bridge.draws_itself {
        draw(hardware, vm);
    }
    settle(hardware, vm).map(|()| Reply::NONE)
}

fn draw(hardware: &mut Hardware, vm: &mut Vm) {
    let (video, values) = (&mut hardware.video, rooted_table(vm, hardware.bridge.roots().globals));
    let global = |name: &str| vm.field(values, name).as_number().unwrap_or(0.0);
    let drawn = hardware.stage.draw(
        &mut video.canvas,
        &hardware.banks,
        &global,
        SPRITES_PER_FRAME.saturating_sub(video.sprites),
        !hardware.bridge.draws_itself,
    );
    video.sprites += drawn.sprites;
    if drawn.has_left_out {
        super::art::notice_sprites_left_out(&mut hardware.kept.log, hardware.frame);
    }
    charge_for_drawing(hardware, vm);
}

fn draw_dialogue(hardware: &mut Hardware, vm: &mut Vm) -> NativeResult {
    hardware.stage.draw_dialogue(&mut hardware.video.canvas, &hardware.banks);
    charge_for_drawing(hardware, vm);
    Ok(Reply::NONE)
}
