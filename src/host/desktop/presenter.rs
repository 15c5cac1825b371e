//! Puts the screen in the window: through pixels on a graphics adapter, or through softbuffer without one.

use std::error::Error;
use std::num::NonZeroU32;
use std::sync::{Arc, mpsc};

use pixels::{Pixels, SurfaceTexture, wgpu};
use winit::dpi::PhysicalSize;
use winit::window::Window;

use super::scaler::Scaler;
use crate::gfx::Rgb;
use crate::host::viewport::Viewport;
use crate::limits::{SCREEN_HEIGHT, SCREEN_WIDTH};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub enum Presenter {
    Pixels(Box<Adapter>),
    Softbuffer(softbuffer::Surface<Arc<Window>, Arc<Window>>),
}

pub struct Adapter {
    pixels: Pixels<'static>,
    scaler: Scaler,
    size: PhysicalSize<u32>,
    /// What wgpu would otherwise panic with.
    errors: mpsc::Receiver<String>,
}

impl Presenter {
    pub fn pixels(window: &Arc<Window>) -> Result<Presenter> {
        let size = window.inner_size();
        let surface = SurfaceTexture::new(size.width.max(1), size.height.max(1), window.clone());
        let pixels = Pixels::new(SCREEN_WIDTH as u32, SCREEN_HEIGHT as u32, surface)?;
        let (report, errors) = mpsc::channel();
        pixels.device().on_uncaptured_error(Arc::new(move |error| drop(report.send(error.to_string()))));
        Ok(Presenter::Pixels(Box::new(Adapter { scaler: Scaler::new(&pixels), pixels, size, errors })))
    }

    pub fn softbuffer(window: &Arc<Window>) -> Result<Presenter> {
        let context = softbuffer::Context::new(window.clone())?;
        Ok(Presenter::Softbuffer(softbuffer::Surface::new(&context, window.clone())?))
    }

    pub fn present(&mut self, window: &Window, screen: &[Rgb]) -> Result<()> {
        let size = window.inner_size();
        // A minimised window has no size, and neither library can draw on that.
        let (Some(width), Some(height)) = (NonZeroU32::new(size.width), NonZeroU32::new(size.height)) else {
            return Ok(());
        };
        window.pre_present_notify();
        match self {
            Presenter::Pixels(adapter) => adapter.present(size, screen),
            Presenter::Softbuffer(surface) => {
                surface.resize(width, height)?;
                let mut buffer = surface.buffer_mut()?;
                Viewport::new(size.width, size.height).paint(screen, &mut buffer, size.width as usize);
                Ok(buffer.present()?)
            }
        }
    }
}

impl Adapter {
    fn present(&mut self, size: PhysicalSize<u32>, screen: &[Rgb]) -> Result<()> {
        if std::mem::replace(&mut self.size, size) != size {
            self.pixels.resize_surface(size.width, size.height)?;
        }
        for (target, &[red, green, blue]) in self.pixels.frame_mut().as_chunks_mut().0.iter_mut().zip(screen) {
            *target = [red, green, blue, u8::MAX];
        }
        let rendered = self.pixels.render_with(|encoder, view, _| {
            self.scaler.render(encoder, view, Viewport::new(size.width, size.height));
            Ok(())
        });
        match (self.errors.try_recv(), rendered) {
            (Ok(error), _) => Err(error.into()),
            // The window was resized or covered just now, and will ask to be drawn again.
            (_, Err(pixels::Error::Surface(wgpu::SurfaceError::Outdated | wgpu::SurfaceError::Timeout))) => Ok(()),
            (_, rendered) => Ok(rendered?),
        }
    }
}
