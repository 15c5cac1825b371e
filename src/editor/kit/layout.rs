//! Laying out by cutting pieces off a rectangle.

use super::theme::{FONT, SCREEN};
use crate::gfx::Rect;

pub trait Layout: Sized {
    /// Each of these four takes a strip off one side and gives it, leaving the rest.
    fn cut_left(&mut self, width: i32) -> Rect;
    fn cut_right(&mut self, width: i32) -> Rect;
    fn cut_top(&mut self, height: i32) -> Rect;
    fn cut_bottom(&mut self, height: i32) -> Rect;
    /// Smaller by `x` at the left and right and by `y` at the top and bottom. Negative amounts grow it.
    fn inset(self, x: i32, y: i32) -> Rect;
    fn moved(self, x: i32, y: i32) -> Rect;
    /// A rectangle of some size in the middle of this one.
    fn middle(self, width: i32, height: i32) -> Rect;
    fn right(self) -> i32;
    fn bottom(self) -> i32;
}

impl Layout for Rect {
    fn cut_left(&mut self, width: i32) -> Rect {
        let piece = Rect { width: width.min(self.width), ..*self };
        (self.x, self.width) = (self.x + piece.width, self.width - piece.width);
        piece
    }

    fn cut_right(&mut self, width: i32) -> Rect {
        let width = width.min(self.width);
        self.width -= width;
        Rect { x: self.right(), width, ..*self }
    }

    fn cut_top(&mut self, height: i32) -> Rect {
        let piece = Rect { height: height.min(self.height), ..*self };
        (self.y, self.height) = (self.y + piece.height, self.height - piece.height);
        piece
    }

    fn cut_bottom(&mut self, height: i32) -> Rect {
        let height = height.min(self.height);
        self.height -= height;
        Rect { y: self.bottom(), height, ..*self }
    }

    fn inset(self, x: i32, y: i32) -> Rect {
        Rect::new(self.x + x, self.y + y, self.width - 2 * x, self.height - 2 * y)
    }

    fn moved(self, x: i32, y: i32) -> Rect {
        Rect { x: self.x + x, y: self.y + y, ..self }
    }

    fn middle(self, width: i32, height: i32) -> Rect {
        Rect::new(self.x + (self.width - width) / 2, self.y + (self.height - height) / 2, width, height)
    }

    fn right(self) -> i32 {
        self.x + self.width
    }

    fn bottom(self) -> i32 {
        self.y + self.height
    }
}

/// A rectangle in the middle of the screen.
pub fn centred(width: i32, height: i32) -> Rect {
    SCREEN.middle(width, height)
}

pub fn text_width(text: &str) -> i32 {
    FONT.measure(text).0
}
