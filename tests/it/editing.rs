//! What the tests of every editor share: the editors driven as a maker drives them, and random input.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use railcart::cart::{Cart, file};
use railcart::console::{Input, Key, MouseButton};
use railcart::editor::kit::{BODY, Clipboard, Layout};
use railcart::editor::{Desk, Disk, Job, Workbench};
use railcart::host::desk::HomeDesk;
use railcart::host::home::Home;
use railcart::shell::Shell;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::pictures::assert_rgb_looks_like;
use crate::sitting::Sitting;
use crate::workspace::Workspace;

/// The whole console, on the editors. Every action ends with all keys and buttons let go.
pub struct Editing {
    pub sitting: Sitting,
    pub workspace: Workspace,
    mouse: (i32, i32),
}

impl Editing {
    /// The cart is saved as `game.cart` in a workspace. `tab` is the editor's shortcut.
    pub fn new(cart: &Cart, tab: &str) -> Editing {
        let workspace = Workspace::new();
        workspace.write("game.cart", file::write(cart).unwrap());
        let mut editing = Editing::open(workspace, "game.cart");
        editing.keys(tab);
        editing
    }

    /// As `railcart edit CART` starts.
    pub fn open(workspace: Workspace, name: &str) -> Editing {
        let mut sitting = Sitting::boot(&workspace);
        let opened = railcart::host::carts::open(&workspace.path(name)).unwrap();
        sitting.shell.edit(Arc::new(opened.cart), Some(opened.origin));
        Editing::in_sitting(workspace, sitting)
    }

    /// Opens the editors again, with a host whose long jobs wait until they are told to run.
    pub fn slow_down(&mut self) -> Rc<SlowDesk> {
        let (cart, origin) = (self.cart(), self.workbench().origin().cloned());
        let desk = SlowDesk::new(&self.workspace);
        self.sitting.shell = Shell::new(Box::new(Home(self.workspace.path("home"))), desk.clone(), Box::new(|| 0));
        self.sitting.shell.edit(cart, origin);
        desk
    }

    pub fn in_sitting(workspace: Workspace, sitting: Sitting) -> Editing {
        Editing { sitting, workspace, mouse: (0, 0) }
    }

    pub fn workbench(&self) -> &Workbench {
        self.sitting.shell.workbench().expect("the editors are open")
    }

    pub fn cart(&self) -> Arc<Cart> {
        self.workbench().cart().clone()
    }

    /// What the hint line is telling the maker, or nothing.
    pub fn notice(&self) -> &str {
        self.workbench().notice().unwrap_or_default()
    }

    /// Plays an input script, with the mouse starting where it was last put.
    pub fn script(&mut self, text: &str) -> &mut Editing {
        self.sitting.script(&format!("0 mouse {} {}\n{text}", self.mouse.0, self.mouse.1));
        self
    }

    pub fn wait(&mut self, frames: usize) -> &mut Editing {
        self.script(&format!("{frames} wait"))
    }

    /// Taps keys one after another, such as "down shift+end ctrl+c".
    pub fn keys(&mut self, keys: &str) -> &mut Editing {
        keys.split_whitespace().fold(self, |editing, key| editing.script(&format!("0 key {key}")))
    }

    /// Types a character a frame. A newline is Enter.
    pub fn text(&mut self, text: &str) -> &mut Editing {
        text.chars().fold(self, |editing, character| match character {
            '\n' => editing.keys("enter"),
            _ => editing.script(&format!("0 type {}", serde_json::json!(character))),
        })
    }

    pub fn point(&mut self, x: i32, y: i32) -> &mut Editing {
        self.mouse = (x, y);
        self.script("")
    }

    /// Waits first, so that it never makes a double click.
    pub fn click(&mut self, x: i32, y: i32) -> &mut Editing {
        self.point(x, y).script("30 click")
    }

    pub fn right_click(&mut self, x: i32, y: i32) -> &mut Editing {
        self.point(x, y).script("30 click right")
    }

    pub fn double_click(&mut self, x: i32, y: i32) -> &mut Editing {
        self.click(x, y).script("0 click")
    }

    /// Presses at the first place and lets go at the last.
    pub fn drag(&mut self, path: &[(i32, i32)]) -> &mut Editing {
        let moves: String = (31..).zip(path).map(|(frame, (x, y))| format!("{frame} mouse {x} {y}\n")).collect();
        self.point(path[0].0, path[0].1).script(&format!("30 down\n{moves}{} up", 31 + path.len()));
        self.mouse = path[path.len() - 1];
        self
    }

    pub fn wheel(&mut self, notches: i32) -> &mut Editing {
        self.script(&format!("0 wheel {notches}"))
    }

    /// Compares the screen with `tests/fixtures/pictures/editor-NAME.png`. The tab bar is left out, so that a new
    /// editor does not change the pictures of all the others.
    #[track_caller]
    pub fn looks_like(&mut self, name: &str) -> &mut Editing {
        let picture = self.sitting.shell.picture();
        assert_rgb_looks_like(&format!("editor-{name}"), 320, picture[320 * BODY.y as usize..].as_flattened());
        self
    }
}

/// A maker who does anything at all inside one editor.
pub struct Monkey {
    random: Xoshiro256PlusPlus,
    input: Input,
}

impl Monkey {
    pub fn new(seed: u64) -> Monkey {
        Monkey { random: Xoshiro256PlusPlus::seed_from_u64(seed), input: Input::default() }
    }

    /// The mouse stays as it is, and nothing else is touched.
    pub fn resting(&self) -> Input {
        Input { mouse: railcart::console::Mouse { wheel: 0, ..self.input.mouse }, ..Input::default() }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.next_u32() as usize % limit
    }

    pub fn next(&mut self) -> &Input {
        const TEXTS: [&str; 16] =
            ["a", "e", "1", "0", " ", "-", "é", "\"", "(", ".", "[[", "end", "hero", "99999999999", "../𝄞", "\u{301}"];
        self.input = self.resting();
        let (mouse, choice) = (self.input.mouse, self.below(100));
        match choice {
            0..20 => (self.input.mouse.x, self.input.mouse.y) = (self.below(320) as i32, self.below(200) as i32),
            20..32 => {
                self.input.mouse.x += self.below(21) as i32 - 10;
                self.input.mouse.y += self.below(21) as i32 - 10;
            }
            32 => (self.input.mouse.x, self.input.mouse.y) = (self.random.next_u32() as i32 >> 16, -5000),
            33..58 if mouse.buttons != 0 => self.input.mouse.buttons = 0,
            33..58 if mouse.y >= BODY.y && mouse.y < BODY.bottom() => {
                let button = [MouseButton::Right, MouseButton::Middle].get(self.below(8)).copied();
                self.input.mouse.set_button(button.unwrap_or(MouseButton::Left), true);
            }
            58..62 => self.input.mouse.wheel = self.below(9) as i32 - 4,
            62..72 => self.input.typed = TEXTS[self.below(TEXTS.len())].to_owned(),
            72..76 => self.input.keys.set([Key::Enter, Key::Escape][choice % 2], true),
            _ => {
                let key = Key::ALL[self.below(Key::ALL.len())];
                self.input.keys.set(key, key != Key::F10);
            }
        }
        // Files have tests of their own.
        let is_for_files = [Key::S, Key::O, Key::N, Key::Q].into_iter().any(|key| self.input.keys.contains(key));
        for (modifier, odds) in [(Key::Ctrl, 4), (Key::Shift, 5), (Key::Alt, 20)] {
            let is_down = self.below(odds) == 0 && !(is_for_files && modifier == Key::Ctrl);
            self.input.keys.set(modifier, is_down);
        }
        &self.input
    }
}

pub fn tap(workbench: &mut Workbench, shortcut: &str) {
    let mut input = Input::default();
    workbench.step(&input);
    shortcut.split('+').for_each(|name| input.keys.set(Key::find(name).unwrap(), true));
    workbench.step(&input);
}

/// Gives an editor 100,000 random inputs, in sittings that each start from `cart`. None may panic, what each leaves
/// must be a cart that can be saved and opened, and undoing everything must give `cart` back.
pub fn survives_random_input(cart: &Cart, tab: &str) {
    let (workspace, mut edited) = (Workspace::new(), 0);
    let desk = Rc::new(IdleDesk(desk_in(&workspace)));
    for seed in 0..40 {
        let mut workbench = Workbench::new(Arc::new(cart.clone()), None, None, desk.clone());
        let mut monkey = Monkey::new(seed);
        tap(&mut workbench, tab);
        let name = workbench.tab_name();
        for count in 0..2500 {
            workbench.step(monkey.next());
            if count % 23 == 0 {
                workbench.paint();
            }
            if workbench.tab_name() != name {
                tap(&mut workbench, tab);
            }
        }
        (0..8).for_each(|_| tap(&mut workbench, "escape"));
        assert!(!workbench.has_overlay(), "seed {seed}: Esc does not close what is open");

        let (end, mut steps) = (workbench.cart().clone(), 0);
        let reopened = file::write(&end).and_then(|bytes| file::read(&bytes[..]));
        assert_eq!(reopened.map(|cart| cart.hash()), Ok(end.hash()), "seed {seed}");
        while workbench.last_step().is_some() {
            tap(&mut workbench, "ctrl+z");
            steps += 1;
            assert!(steps <= 2500, "seed {seed}: undo does not get to the start");
        }
        assert!(**workbench.cart() == *cart, "seed {seed}: undoing everything did not give the original");
        (0..steps).for_each(|_| tap(&mut workbench, "ctrl+y"));
        assert!(*workbench.cart() == end, "seed {seed}: redoing everything did not give the end");
        edited += usize::from(steps > 0);
    }
    assert!(edited >= 20, "only {edited} sittings of 40 changed the cart");
}

pub fn desk_in(workspace: &Workspace) -> Rc<HomeDesk> {
    Rc::new(HomeDesk::headless(Home(workspace.path("home"))))
}

/// It runs no jobs, so that random input does not wait for thousands of recovery copies.
pub struct IdleDesk(pub Rc<HomeDesk>);

impl Desk for IdleDesk {
    fn clipboard(&self) -> Rc<dyn Clipboard> {
        self.0.clipboard()
    }

    fn disk(&self) -> Arc<dyn Disk> {
        self.0.disk()
    }

    fn run(&self, _: Job) {}
}

/// Its long jobs wait until they are told to run.
pub struct SlowDesk {
    desk: Rc<HomeDesk>,
    jobs: RefCell<Vec<Job>>,
}

impl SlowDesk {
    pub fn new(workspace: &Workspace) -> Rc<SlowDesk> {
        Rc::new(SlowDesk { desk: desk_in(workspace), jobs: RefCell::default() })
    }

    pub fn waiting(&self) -> usize {
        self.jobs.borrow().len()
    }

    pub fn run_jobs(&self) {
        self.jobs.take().into_iter().for_each(|job| job());
    }
}

impl Desk for SlowDesk {
    fn clipboard(&self) -> Rc<dyn Clipboard> {
        self.desk.clipboard()
    }

    fn disk(&self) -> Arc<dyn Disk> {
        self.desk.disk()
    }

    fn run(&self, job: Job) {
        job();
    }

    fn run_aside(&self, job: Job) {
        self.jobs.borrow_mut().push(job);
    }
}
