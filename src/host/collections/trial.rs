//! The test run that a cart must survive to enter a collection.

use std::sync::Arc;

use crate::cart::{Cart, CartError, Result};
use crate::console::{Boot, Button, Frame, Input, Machine, Step};
use crate::limits::ENDLESS_FRAME_BUDGETS;

/// Pressed in turn. A comes first and often, to get past title screens.
const PRESSES: [Button; 10] = {
    use Button::*;
    [A, Right, A, Up, B, Left, A, Down, X, Y]
};

/// Leaves a cart alone for the first quarter of the run, then presses its buttons. Gives the picture at the end of
/// that first quarter.
pub fn run(cart: Arc<Cart>, frames: u16) -> Result<Frame> {
    let mut machine = Machine::new(cart, Boot { seed: 0, saved_data: Vec::new() });
    let (frames, mut picture) = (u64::from(frames), machine.frame().clone());
    let (idle, mut steps) = (frames.div_ceil(4), 0);
    // A slow cart gets fewer frames, so that no cart can hold a build up for long.
    while machine.is_mid_frame() || (machine.frames() < frames && steps < frames + ENDLESS_FRAME_BUDGETS as u64) {
        let mut input = Input::default();
        if let Some(since) = machine.frames().checked_sub(idle) {
            input.set_button(PRESSES[(since / 16) as usize % PRESSES.len()], 0, since % 16 < 12);
        }
        let step = machine.step_or_give_up(&input).map_err(|error| {
            CartError::new(format!("its test run stopped in frame {}: {}", machine.frames(), error.message))
        })?;
        if step == Step::Frame && machine.frames() == idle {
            picture.clone_from(machine.frame());
        }
        machine.take_log();
        steps += 1;
    }
    Ok(picture)
}
