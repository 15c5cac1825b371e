//! Shortest routes over a grid of costs: A* between two cells, and the distance of every cell from a set of goals.
//!
//! Distances are integers and ties are broken by the cell's number, so a search gives the same route on every host.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A column and a row.
pub type Cell = (i32, i32);

/// The length of one step on cells that cost 1. 99 / 70 is within 0.01% of the square root of two.
pub const STRAIGHT: u32 = 70;
const DIAGONAL: u32 = 99;
pub const UNREACHED: u32 = u32::MAX;

/// Staying put, then the four straight steps, then the four diagonal ones.
const WAYS: [Cell; 9] = [(0, 0), (1, 0), (0, -1), (-1, 0), (0, 1), (1, -1), (-1, -1), (-1, 1), (1, 1)];
const OPPOSITE: [u8; 9] = [0, 3, 4, 1, 2, 7, 8, 5, 6];

pub struct Terrain<F> {
    pub columns: usize,
    pub rows: usize,
    /// Diagonal steps never cut the corner of a wall.
    pub diagonal: bool,
    /// What it costs to step on to a cell, numbered row by row. 0 is a wall.
    pub cost: F,
}

/// What a search found out about each cell.
pub struct Field {
    pub distances: Vec<u32>,
    /// The step that leads towards where the search began.
    pub ways: Vec<u8>,
    /// How many cells it looked round from.
    pub visits: usize,
}

impl<F: Fn(usize) -> u8> Terrain<F> {
    /// The cells to step on, ending with `to`. If `or_nearest`, a goal that cannot be reached gives way to the
    /// nearest cell that can. The second result is how many cells were visited.
    pub fn route(&self, from: Cell, to: Cell, or_nearest: bool) -> (Option<Vec<Cell>>, usize) {
        let goal = self.index(to).filter(|goal| from == to || (self.cost)(*goal) > 0);
        let Some(start) = self.index(from).filter(|_| goal.is_some() || or_nearest) else { return (None, 0) };
        let estimate = |cell| self.estimate(cell, to);
        let field = self.search(&[start], goal, UNREACHED, estimate, |_, onto| onto);
        let reached = |index: &usize| field.distances[*index] != UNREACHED;
        let nearest = || {
            let cells = (0..field.distances.len()).filter(reached);
            cells.min_by_key(|index| (estimate(self.cell(*index)), field.distances[*index]))
        };
        let route = goal.filter(reached).or_else(|| if or_nearest { nearest() } else { None }).map(|end| {
            let back = |(column, row): &Cell| {
                let (dx, dy) = WAYS[usize::from(field.ways[self.index((*column, *row))?])];
                Some((column + dx, row + dy))
            };
            let steps = std::iter::successors(Some(self.cell(end)), back).take_while(|cell| *cell != from);
            let mut route: Vec<Cell> = steps.collect();
            route.reverse();
            route
        });
        (route, field.visits)
    }

    /// The cost of walking from each cell to the nearest goal, as far as `reach`. A goal may itself be a wall.
    pub fn distances(&self, goals: &[Cell], reach: u32) -> Field {
        let goals: Vec<usize> = goals.iter().filter_map(|goal| self.index(*goal)).collect();
        // The search runs against the walk, so a step costs what the cell that it leaves does.
        self.search(&goals, None, reach, |_| 0, |from, _| from.max(1))
    }

    pub fn cell(&self, index: usize) -> Cell {
        ((index % self.columns) as i32, (index / self.columns) as i32)
    }

    fn index(&self, (column, row): Cell) -> Option<usize> {
        let (column, row) = (usize::try_from(column).ok()?, usize::try_from(row).ok()?);
        (column < self.columns && row < self.rows).then(|| row * self.columns + column)
    }

    fn estimate(&self, from: Cell, to: Cell) -> u32 {
        // No grid is longer than this, and the sum cannot overflow.
        let [across, down] = [from.0.abs_diff(to.0), from.1.abs_diff(to.1)].map(|cells| cells.min(1 << 20));
        let saved = if self.diagonal { across.min(down) * (2 * STRAIGHT - DIAGONAL) } else { 0 };
        (across + down) * STRAIGHT - saved
    }

    fn search(
        &self,
        starts: &[usize],
        goal: Option<usize>,
        reach: u32,
        estimate: impl Fn(Cell) -> u32,
        step_cost: impl Fn(u8, u8) -> u8,
    ) -> Field {
        let cells = self.columns * self.rows;
        let mut field = Field { distances: vec![UNREACHED; cells], ways: vec![0; cells], visits: 0 };
        // Among equal estimates the cell that has come farthest goes first, which crosses open ground in one pass.
        let mut open = BinaryHeap::new();
        for start in starts {
            field.distances[*start] = 0;
            open.push((Reverse(0), 0, Reverse(*start as u32)));
        }
        let ways = if self.diagonal { &WAYS[..] } else { &WAYS[..5] };
        while let Some((_, distance, Reverse(index))) = open.pop() {
            let index = index as usize;
            if Some(index) == goal {
                break;
            } else if distance > field.distances[index] {
                continue;
            }
            field.visits += 1;
            let ((column, row), own_cost) = (self.cell(index), (self.cost)(index));
            let cost_at = |cell| self.index(cell).map_or(0, &self.cost);
            for (way, (dx, dy)) in ways.iter().enumerate().skip(1) {
                let (cell, is_diagonal) = ((column + dx, row + dy), dx * dy != 0);
                let Some(next) = self.index(cell).filter(|next| field.distances[*next] > distance) else { continue };
                let cost = (self.cost)(next);
                if cost == 0 || is_diagonal && (cost_at((cell.0, row)) == 0 || cost_at((column, cell.1)) == 0) {
                    continue;
                }
                let total =
                    distance + u32::from(step_cost(own_cost, cost)) * if is_diagonal { DIAGONAL } else { STRAIGHT };
                if total < field.distances[next] && total <= reach {
                    (field.distances[next], field.ways[next]) = (total, OPPOSITE[way]);
                    open.push((Reverse(total + estimate(cell)), total, Reverse(next as u32)));
                }
            }
        }
        field
    }
}
