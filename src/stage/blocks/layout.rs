//! Choosing a block for each cell of the map.
//!
//! Each cell keeps the set of blocks that could still go there, and every decision narrows its neighbours' sets in
//! turn. First links are demanded, in random order, until they join all the cells; then each cell takes a block.
//! A decision that empties a set is undone, and a layout that gets stuck is begun again.

use super::{BOTTOM, Block, BlockError, Dice, Exits, Plan, RIGHT, Result, SIDE_NAMES};

/// A bit for each block.
type Choices = u128;

/// The search gives up once it has taken this many steps, and this many more for each cell.
const PATIENCE: (usize, usize) = (200_000, 400);

pub(super) struct Layout {
    /// For each cell, row by row.
    pub blocks: Vec<usize>,
    pub links: Vec<Link>,
}

/// Where two cells meet.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub cell: usize,
    pub side: usize,
    pub neighbour: usize,
    /// Whether there should be a way through.
    pub wanted: bool,
}

/// The blocks that have the same exits on one side, and those that can face them.
struct Face {
    exits: Exits,
    blocks: Choices,
    fits: Choices,
    links: Choices,
}

struct Search<'a> {
    blocks: &'a [Block],
    plan: Plan,
    faces: [Vec<Face>; 4],
    choices: Vec<Choices>,
    /// For each side of each cell, whether there must be a way through.
    demanded: Vec<[bool; 4]>,
    /// What the decision in hand has changed.
    undo: Vec<(usize, Choices)>,
    steps: usize,
}

fn those(blocks: &[Block], test: impl Fn(&Block) -> bool) -> Choices {
    blocks.iter().enumerate().filter(|(_, block)| test(block)).map(|(index, _)| 1 << index).sum()
}

fn faces(blocks: &[Block], side: usize) -> Vec<Face> {
    let mut faces: Vec<Face> = Vec::new();
    for exits in blocks.iter().map(|block| block.sides[side]) {
        if faces.iter().all(|face| face.exits != exits) {
            faces.push(Face {
                exits,
                blocks: those(blocks, |block| block.sides[side] == exits),
                fits: those(blocks, |block| exits.fits(block.sides[side ^ 2])),
                links: those(blocks, |block| exits.links(block.sides[side ^ 2])),
            });
        }
    }
    faces
}

pub(super) fn solve(blocks: &[Block], plan: Plan, dice: &mut Dice, work: &mut u64) -> Result<Layout> {
    let cells = plan.columns * plan.rows;
    let faces = std::array::from_fn(|side| faces(blocks, side));
    let mut search =
        Search { blocks, plan, faces, choices: Vec::new(), demanded: Vec::new(), undo: Vec::new(), steps: 0 };
    let (rock, patience) = (those(blocks, Block::is_rock), PATIENCE.0 + PATIENCE.1 * cells);
    let start = search.choices_within_the_border(rock)?;
    while search.steps < patience {
        search.choices.clone_from(&start);
        search.demanded = vec![[false; 4]; cells];
        // Rock makes a map harder to join, so the later attempts do without.
        let rocks = if search.steps < patience / 4 { search.scatter(rock, dice) } else { vec![false; cells] };
        let attempt = search.clear_rock(&rocks, rock).and_then(|()| search.link(&rocks, dice, patience));
        if let Some((blocks, links)) = attempt.and_then(|links| Some((search.choose(&links, dice)?, links))) {
            *work += search.steps as u64;
            return Ok(Layout { blocks, links });
        }
    }
    *work += search.steps as u64;
    Err(BlockError(format!(
        "no way was found to join these blocks into a map of {} by {} with everything in reach. Add dead ends and \
         junctions, or mark optional exits",
        plan.columns, plan.rows
    )))
}

impl Search<'_> {
    fn neighbour(&self, cell: usize, side: usize) -> Option<usize> {
        let Plan { columns, rows, .. } = self.plan;
        let (column, row) = (cell % columns, cell / columns);
        let inside = [column + 1 < columns, row + 1 < rows, column > 0, row > 0][side];
        inside.then(|| [cell + 1, cell + columns, cell.wrapping_sub(1), cell.wrapping_sub(columns)][side])
    }

    /// No fixed exit may lead off the map.
    fn choices_within_the_border(&self, rock: Choices) -> Result<Vec<Choices>> {
        let closed: [Choices; 4] = std::array::from_fn(|side| those(self.blocks, |block| block.sides[side].fixed == 0));
        let every = those(self.blocks, |_| true);
        let choices = |cell| {
            let outer = (0..4).filter(|side| self.neighbour(cell, *side).is_none());
            let choices = outer.clone().fold(every, |choices, side| choices & closed[side]);
            if choices & !rock == 0 {
                let sides = outer.map(|side| SIDE_NAMES[side]).collect::<Vec<_>>().join(" and ");
                return Err(BlockError(format!("the map's edge needs a block that is closed on its {sides}")));
            }
            Ok(choices)
        };
        (0..self.plan.columns * self.plan.rows).map(choices).collect()
    }

    /// Narrows a cell's choices, and its neighbours' to suit. If that leaves a cell with none, nothing is changed.
    fn narrow(&mut self, cell: usize, allowed: Choices) -> bool {
        self.undo.clear();
        self.undo.push((cell, self.choices[cell]));
        self.choices[cell] &= allowed;
        let mut next = 0;
        while let Some(&(cell, _)) = self.undo.get(next) {
            (next, self.steps) = (next + 1, self.steps + 1);
            if self.choices[cell] == 0 {
                self.undo.drain(..).rev().for_each(|(cell, before)| self.choices[cell] = before);
                return false;
            }
            for side in 0..4 {
                let Some(neighbour) = self.neighbour(cell, side) else { continue };
                let faces = self.faces[side].iter().filter(|face| face.blocks & self.choices[cell] != 0);
                let demanded = self.demanded[cell][side];
                let suitable = faces.fold(0, |all, face| all | if demanded { face.links } else { face.fits });
                if self.choices[neighbour] & !suitable != 0 {
                    self.undo.push((neighbour, self.choices[neighbour]));
                    self.choices[neighbour] &= suitable;
                }
            }
        }
        true
    }

    /// Rock is as likely as any other block, but no two touch, so it cannot cut the map in two.
    fn scatter(&mut self, rock: Choices, dice: &mut Dice) -> Vec<bool> {
        let mut rocks = vec![false; self.choices.len()];
        if rock == 0 || self.plan.columns == 1 || self.plan.rows == 1 {
            return rocks;
        }
        for cell in 0..rocks.len() {
            let above = self.neighbour(cell, BOTTOM ^ 2);
            let diagonals = [RIGHT, RIGHT ^ 2].map(|side| above.and_then(|above| self.neighbour(above, side)));
            let mut earlier = [above, self.neighbour(cell, RIGHT ^ 2)].into_iter().chain(diagonals).flatten();
            let is_alone = !earlier.any(|other| rocks[other]);
            rocks[cell] = is_alone && rock >> dice.below(self.blocks.len()) & 1 == 1 && self.narrow(cell, rock);
        }
        rocks
    }

    fn clear_rock(&mut self, rocks: &[bool], rock: Choices) -> Option<()> {
        (0..rocks.len()).all(|cell| rocks[cell] || self.narrow(cell, !rock)).then_some(())
    }

    /// Demands enough links to join every cell that is not rock.
    fn link(&mut self, rocks: &[bool], dice: &mut Dice, patience: usize) -> Option<Vec<Link>> {
        let sides = (0..rocks.len()).flat_map(|cell| [(cell, RIGHT), (cell, BOTTOM)]);
        let link = |(cell, side)| Some(Link { cell, side, neighbour: self.neighbour(cell, side)?, wanted: false });
        let mut links: Vec<Link> = sides.filter_map(link).collect();
        dice.shuffle(&mut links);

        let mut leaders: Vec<usize> = (0..rocks.len()).collect();
        let mut regions = rocks.iter().filter(|rock| !**rock).count();
        for link in &mut links {
            let [near, far] = [link.cell, link.neighbour].map(|cell| leader(&mut leaders, cell));
            if near == far {
                link.wanted = dice.below(100) < self.plan.loops as usize;
            } else if self.steps < patience && self.demand(link) {
                (link.wanted, leaders[near], regions) = (true, far, regions - 1);
            }
        }
        (regions == 1).then_some(links)
    }

    fn demand(&mut self, link: &Link) -> bool {
        let set = |demanded: &mut [[bool; 4]], value| {
            (demanded[link.cell][link.side], demanded[link.neighbour][link.side ^ 2]) = (value, value);
        };
        set(&mut self.demanded, true);
        let faces = self.faces[link.side].iter().filter(|face| face.links & self.choices[link.neighbour] != 0);
        let possible = self.narrow(link.cell, faces.fold(0, |all, face| all | face.blocks));
        set(&mut self.demanded, possible);
        possible
    }

    /// Gives each cell a block, preferring those with exits where links are wanted and nowhere else.
    fn choose(&mut self, links: &[Link], dice: &mut Dice) -> Option<Vec<usize>> {
        let mut wanted = vec![[false; 4]; self.choices.len()];
        for link in links {
            (wanted[link.cell][link.side], wanted[link.neighbour][link.side ^ 2]) = (link.wanted, link.wanted);
        }
        let choose = |(cell, wanted): (usize, [bool; 4])| {
            let mut candidates: Vec<usize> =
                (0..self.blocks.len()).filter(|block| self.choices[cell] >> block & 1 == 1).collect();
            dice.shuffle(&mut candidates);
            candidates.sort_by_cached_key(|block| {
                let sides = self.blocks[*block].sides.iter().zip(wanted);
                sides.filter(|(exits, wanted)| if *wanted { exits.all() == 0 } else { exits.fixed != 0 }).count()
            });
            self.steps += candidates.len() / 4;
            candidates.into_iter().find(|block| self.narrow(cell, 1 << block))
        };
        wanted.into_iter().enumerate().map(choose).collect()
    }
}

/// The cell that stands for all those joined to this one.
fn leader(leaders: &mut [usize], mut cell: usize) -> usize {
    while leaders[cell] != cell {
        leaders[cell] = leaders[leaders[cell]];
        cell = leaders[cell];
    }
    cell
}
