//! The built-in editors, and the frame around them. Like the shell, they have no window, clock or files.
//!
//! An editor is a type that implements [`Editor`], in a folder of its own, with a line in [`tabs`].

mod bars;
mod cart_page;
mod code;
mod colours;
pub mod debugger;
mod document;
mod easel;
mod event;
mod files;
mod film;
pub mod grid;
mod help;
pub mod kit;
mod map;
mod music;
pub mod object;
mod piano;
mod progress;
mod sfx;
mod share_page;
mod sprite;
mod workbench;

use std::any::Any;
use std::rc::Rc;

pub use cart_page::label_of;
pub use document::{Document, Focus, Run, Start, Target};
pub use files::{CartLookout, Desk, Disk, Entry, Habits, Job, Kept, Seen, name_of};
pub use share_page::{Shared, Task};
pub use workbench::{Exit, Workbench};

use self::kit::{Command, Ui};
use crate::cart::Cart;

pub trait Editor: Default + 'static {
    /// Its icon, name and shortcut in the tab bar, and what F1 says of it as a whole.
    const TAB: Command<'static>;

    /// Where the maker is looking, which undo and redo bring back. It is cloned often, so it should be small.
    type View: Clone + 'static;

    fn view(&mut self) -> &mut Self::View;

    /// Lays the editor out in [`kit::BODY`]. The cart may have changed in any way since the last call, so whatever
    /// the editor remembers of it must be checked first.
    fn show(&mut self, ui: &mut Ui, document: &mut Document);

    /// Turns to something, if it is this editor's kind of thing.
    fn reveal(&mut self, _target: &Target, _cart: &Cart) -> bool {
        false
    }
}

/// The tab bar, from left to right. It has room for eleven.
fn tabs() -> Vec<Box<dyn Tab>> {
    vec![
        Box::<code::CodeEditor>::default(),
        Box::<sprite::SpriteEditor>::default(),
        Box::<map::MapEditor>::default(),
        Box::<map::WorldEditor>::default(),
        Box::<object::ObjectEditor>::default(),
        Box::<event::EventEditor>::default(),
        Box::<sfx::SfxEditor>::default(),
        Box::<music::MusicEditor>::default(),
        Box::<film::FilmEditor>::default(),
        Box::<cart_page::CartPage>::default(),
        Box::<share_page::SharePage>::default(),
    ]
}

/// An [`Editor`] of any type.
trait Tab {
    fn command(&self) -> Command<'static>;
    fn copy_view(&mut self) -> Rc<dyn Any>;
    fn restore_view(&mut self, view: &dyn Any);
    fn show(&mut self, ui: &mut Ui, document: &mut Document);
    fn reveal(&mut self, target: &Target, cart: &Cart) -> bool;
}

impl<E: Editor> Tab for E {
    fn command(&self) -> Command<'static> {
        E::TAB
    }

    fn copy_view(&mut self) -> Rc<dyn Any> {
        Rc::new(self.view().clone())
    }

    fn restore_view(&mut self, view: &dyn Any) {
        if let Some(view) = view.downcast_ref() {
            self.view().clone_from(view);
        }
    }

    fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        Editor::show(self, ui, document);
    }

    fn reveal(&mut self, target: &Target, cart: &Cart) -> bool {
        Editor::reveal(self, target, cart)
    }
}
