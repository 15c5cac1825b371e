//! The window: its size, title and icon, and the picture in it.

use std::sync::Arc;

use winit::dpi::PhysicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Icon, Window};

use super::presenter::{Presenter, Result};
use crate::gfx::{Palette, Rgb};
use crate::host::terminal;
use crate::host::viewport::Viewport;
use crate::limits::{SCREEN_HEIGHT, SCREEN_WIDTH};
use crate::shell::{self, Shell};

const NAME: &str = "Railcart";

pub struct Screen {
    window: Arc<Window>,
    presenter: Option<Presenter>,
    /// False if the user asked for one presenter and no other.
    may_fall_back: bool,
    picture: Vec<Rgb>,
    title: Option<String>,
    full_screen: bool,
    pointer_shown: bool,
    composes_text: bool,
    hidden: bool,
}

impl Screen {
    pub fn open(event_loop: &ActiveEventLoop, full_screen: bool) -> Result<Screen> {
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let room = monitor.map_or(PhysicalSize::new(1280, 800), |monitor| monitor.size());
        // Sizes are in physical pixels, which keeps the scale whole on a monitor scaled by 125% or 150%.
        let size = |scale| PhysicalSize::new((SCREEN_WIDTH * scale) as u32, (SCREEN_HEIGHT * scale) as u32);
        let attributes = Window::default_attributes()
            .with_title(NAME)
            .with_window_icon(icon())
            .with_inner_size(size(Viewport::new(room.width * 4 / 5, room.height * 4 / 5).scale))
            .with_min_inner_size(size(1))
            .with_fullscreen(full_screen.then_some(Fullscreen::Borderless(None)));
        // The desktop finds a window's menu entry and icon by this name. Wayland takes it from here too.
        #[cfg(all(unix, not(target_os = "macos")))]
        let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "railcart", "railcart");
        let window = Arc::new(event_loop.create_window(attributes)?);
        let wanted = std::env::var("RAILCART_PRESENTER").unwrap_or_default();
        let presenter = match &*wanted {
            "" => Presenter::pixels(&window).or_else(|_| Presenter::softbuffer(&window))?,
            "pixels" => Presenter::pixels(&window)?,
            "softbuffer" => Presenter::softbuffer(&window)?,
            _ => return Err(format!("RAILCART_PRESENTER is pixels or softbuffer, not {wanted:?}").into()),
        };
        Ok(Screen {
            window,
            presenter: Some(presenter),
            may_fall_back: wanted.is_empty(),
            picture: vec![Rgb::default(); SCREEN_WIDTH * SCREEN_HEIGHT],
            title: None,
            full_screen,
            pointer_shown: true,
            composes_text: false,
            hidden: false,
        })
    }

    pub fn viewport(&self) -> Viewport {
        let size = self.window.inner_size();
        Viewport::new(size.width, size.height)
    }

    /// Brings the window up to date. What has not changed costs nothing, so a still screen leaves the computer idle.
    pub fn show(&mut self, shell: &Shell, pointer_shown: bool, is_still: bool) {
        if update(&mut self.title, shell.title()) {
            self.window.set_title(&self.title.as_ref().map_or(NAME.to_owned(), |title| format!("{title} - {NAME}")));
        }
        if update(&mut self.full_screen, shell.settings().full_screen) {
            self.window.set_fullscreen(self.full_screen.then_some(Fullscreen::Borderless(None)));
        }
        if update(&mut self.pointer_shown, pointer_shown) {
            self.window.set_cursor_visible(self.pointer_shown);
        }
        // On macOS dead keys make characters only through the input method, which would swallow a game's keys.
        if update(&mut self.composes_text, cfg!(target_os = "macos") && shell.is_editing()) {
            self.window.set_ime_allowed(self.composes_text);
        }
        if (!self.hidden || shell.is_editing()) && !is_still && update(&mut self.picture, shell.picture()) {
            self.window.request_redraw();
        }
    }

    /// The system has its own ways in and out of full screen, such as the green button on macOS.
    pub fn resized(&mut self, shell: &mut Shell) {
        if update(&mut self.full_screen, self.window.fullscreen().is_some()) {
            shell.set_full_screen(self.full_screen);
        }
        self.window.request_redraw();
    }

    pub fn set_hidden(&mut self, hidden: bool) {
        self.hidden = hidden;
        self.window.request_redraw();
    }

    /// If the graphics adapter fails in the middle of a game, the game goes on without it.
    pub fn present(&mut self) -> Result<()> {
        let Some(presenter) = &mut self.presenter else { return Ok(()) };
        match presenter.present(&self.window, &self.picture) {
            Err(error) if self.may_fall_back && matches!(presenter, Presenter::Pixels(_)) => {
                terminal::err(format_args!("warning: going on without the graphics adapter: {error}"));
                // The window can have only one surface at a time.
                self.presenter = None;
                self.presenter = Some(Presenter::softbuffer(&self.window)?);
                self.present()
            }
            outcome => outcome,
        }
    }
}

/// Sets a value, and says whether that changed it.
fn update<T: PartialEq>(known: &mut T, now: T) -> bool {
    std::mem::replace(known, now) != *known
}

fn icon() -> Option<Icon> {
    let (image, palette) = (shell::icon(), Palette::ted());
    let rgba = image.pixels.iter().flat_map(|&index| {
        let [red, green, blue] = palette[index];
        [red, green, blue, if index == 0 { 0 } else { u8::MAX }]
    });
    Icon::from_rgba(rgba.collect(), image.width as u32, image.height as u32).ok()
}
