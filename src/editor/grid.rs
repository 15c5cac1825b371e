//! What painting pixels and painting tiles have in common.

use crate::gfx::Rect;

pub type Cell = (i32, i32);

/// Each arrow key, with the way that it points.
pub const ARROWS: [(&str, i32, i32); 4] = [("left", -1, 0), ("right", 1, 0), ("up", 0, -1), ("down", 0, 1)];

/// The cells from one to another, both included, with no gaps.
pub fn line(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let steps = i64::from((to.0 - from.0).abs().max((to.1 - from.1).abs()));
    let along = move |start: i32, end: i32, step: i64| {
        start + (2 * i64::from(end - start) * step + steps).div_euclid((2 * steps).max(1)) as i32
    };
    (0..=steps).map(move |step| (along(from.0, to.0, step), along(from.1, to.1, step)))
}

/// The cells within `bounds` that match and are joined to `start` side by side, as runs one row high.
pub fn flood(bounds: Rect, start: Cell, matches: impl Fn(i32, i32) -> bool) -> Vec<Rect> {
    let mut is_taken = vec![false; (bounds.width.max(0) * bounds.height.max(0)) as usize];
    let index = |x: i32, y: i32| ((y - bounds.y) * bounds.width + x - bounds.x) as usize;
    let (mut runs, mut seeds) = (Vec::new(), vec![start]);
    while let Some((x, y)) = seeds.pop() {
        let is_open = |x, y| bounds.contains(x, y) && !is_taken[index(x, y)] && matches(x, y);
        if !is_open(x, y) {
            continue;
        }
        let left = x - (1..).take_while(|step| is_open(x - step, y)).count() as i32;
        let right = x + (1..).take_while(|step| is_open(x + step, y)).count() as i32;
        for row in [y - 1, y + 1] {
            let starts_run = |&x: &i32| is_open(x, row) && (x == left || !is_open(x - 1, row));
            seeds.extend((left..=right).filter(starts_run).map(|x| (x, row)));
        }
        is_taken[index(left, y)..=index(right, y)].fill(true);
        runs.push(Rect::new(left, y, right - left + 1, 1));
    }
    runs
}
