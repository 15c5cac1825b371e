//! Block maps, made by carts from blocks written as scene files.

use railcart::cart::Cart;

use crate::manual::code_blocks;
use crate::running::{failure, log, run_cart};
use crate::workspace::Workspace;

/// A row of blocks, parted by spaces. `#` is a wall and `.` a floor; `E` marks an exit, and `o` an optional one.
const DUNGEON: &str = "
    ###E#### ###o#### ######## ###E#### ######## ###oo### ######## ########
    #......# #......# ######## ###.#### #......# #......# ######## #......#
    #.#..#.# #.####.# ######## ###.#### #.####.# #......# ######## #.#.##.o
    E......E o.#..#.o E......E E......o #.#....E o..##..o ######## E.#..#.#
    #......# #.#....# ######## ###.#### #.#.#### #..##..# ######## #.####.#
    #.#..#.# #.####.# ######## ###.#### #.#....# o......o ######## #......#
    #......# #......# ######## ###.#### #......# #......# ######## #......#
    ###E#### ###o#### ######## ###E#### ######## ###oo### ######## ###o####";

/// Every way of having exits, and none optional.
const PIPES: &str = "
    #### #### #### #### #### #### #### #E## #E## #E## #E## #E## #E## #E## #E##
    #..E #..# #..E E..# E..E E..# E..E #..# #..E #..# #..E E..# E..E E..# E..E
    #..# #..# #..# #..# #..# #..# #..# #..# #..# #..# #..# #..# #..# #..# #..#
    #### #E## #E## #### #### #E## #E## #### #### #E## #E## #### #### #E## #E##";

/// No dead ends and no straights, so that the search has to work.
const JUNCTIONS: &str = "
    #### #### #E## #E## #### #E## #E## #E##
    #..E E..# #..E E..# E..E #..E E..E E..#
    #..# #..# #..# #..# #..# #..# #..# #..#
    #E## #E## #### #### #E## #E## #### #E##";

pub const ROOM: &str = "#o## \n o..o \n #..# \n #o##";

/// A cart whose first scene is an empty map of so many tiles, and whose scene `blocks` is the sketch.
fn workspace_with(sketch: &str, (columns, rows): (usize, usize), code: &str) -> Workspace {
    let lines: Vec<String> = sketch.trim().lines().map(|line| line.replace(' ', "")).collect();
    let layer = |tile: fn(char) -> &'static str| {
        let rows: String = lines.iter().map(|line| line.chars().map(tile).collect::<String>() + "\n").collect();
        format!("layer {} {}\n{rows}", lines[0].len(), lines.len())
    };
    let tiles = layer(|symbol| if "#o".contains(symbol) { "1 " } else { "2 " });
    let marks = layer(|symbol| if "Eo".contains(symbol) { "9 " } else { ". " });
    let workspace = Workspace::new();
    workspace.write("game/main.lua", format!("columns, rows = {columns}, {rows} {FLOOD}\n{code}"));
    workspace.write("game/banks/0.flags", "1 solid");
    workspace.write("game/scenes/order.txt", "map\nblocks");
    workspace.write(
        "game/scenes/map.scene",
        format!("layer {columns} {rows}\n{}", (". ".repeat(columns) + "\n").repeat(rows)),
    );
    workspace.write("game/scenes/blocks.scene", tiles + &marks);
    workspace
}

pub fn cart_with(sketch: &str, size: (usize, usize), code: &str) -> Cart {
    workspace_with(sketch, size, code).cart("game")
}

fn traces(sketch: &str, size: (usize, usize), code: &str) -> Vec<String> {
    log(&mut run_cart(cart_with(sketch, size, code)))
}

/// `survey(size)` floods the floor tile by tile, and gives the map as text and the number of doors between blocks.
const FLOOD: &str = "function survey(size) \
      local text, floor, doors, queue, seen = {}, 0, 0, {}, {} \
      for y = 0, rows - 1 do for x = 0, columns - 1 do \
        local tile = mget(x, y) \
        text[#text + 1] = tile \
        assert(tile == 1 or tile == 2, 'a gap') \
        if tile == 2 then \
          floor += 1 \
          if floor == 1 then queue[1], seen[y * columns + x] = y * columns + x, true end \
          local dx, dy = (x + 1) % size == 0 and 1 or x % size == 0 and -1 or 0, (y + 1) % size == 0 and 1 or y % size == 0 and -1 or 0 \
          assert(mget(x + dx, y + dy) == 2, 'an exit leads nowhere') \
          if dx + dy == 1 then doors += 1 end \
        end \
      end end \
      for _, cell in ipairs(queue) do \
        for _, other in ipairs({ cell - 1, cell + 1, cell - columns, cell + columns }) do \
          if not seen[other] and mget(other % columns, other // columns) == 2 then seen[other], queue[#queue + 1] = true, other end \
        end \
      end \
      assert(floor > 0 and #queue == floor, 'some floor is out of reach') \
      return table.concat(text), doors \
    end";

#[test]
fn a_thousand_maps_are_all_different_and_fully_reachable() {
    for (sketch, size, tiles, maps) in
        [(DUNGEON, 8, (48, 40), 1000), (PIPES, 4, (40, 28), 250), (JUNCTIONS, 4, (32, 32), 250)]
    {
        let code = format!(
            "local seen, different = {{}}, 0
             for seed = 1, {maps} do
               build_map('blocks', {size}, seed % 4 * 20, seed)
               local map = survey({size})
               if not seen[map] then seen[map], different = true, different + 1 end
             end
             trace(different)"
        );
        assert_eq!(traces(sketch, tiles, &code), [maps.to_string()]);
    }
}

#[test]
fn the_largest_and_the_narrowest_maps_are_reachable_too() {
    for (sketch, size, tiles) in [
        (DUNGEON, 8, (256, 256)),
        (PIPES, 4, (256, 256)),
        (JUNCTIONS, 4, (256, 256)),
        (PIPES, 4, (4, 64)),
        (DUNGEON, 8, (8, 8)),
    ] {
        assert_eq!(
            traces(sketch, tiles, &format!("build_map('blocks', {size}) trace(#survey({size}))")),
            [(tiles.0 * tiles.1).to_string()]
        );
    }
}

#[test]
fn loops_go_from_a_tree_to_every_door() {
    // 10 by 10 blocks are joined by 99 doors, and have 180 places for one.
    let code = "for loops = 0, 100, 50 do build_map('blocks', 4, loops, 3) trace((select(2, survey(4)))) end";
    for sketch in [ROOM, PIPES] {
        let doors: Vec<u32> = traces(sketch, (40, 40), code).iter().map(|line| line.parse().unwrap()).collect();
        assert!(doors[0] == 99 && (125..155).contains(&doors[1]) && doors[2] == 180, "{doors:?}");
    }
}

#[test]
fn a_seed_fixes_the_map_and_leaves_rnd_alone() {
    let code = "local function made(seed) build_map('blocks', 8, 20, seed) return (survey(8)) end
        srand(1) local first = rnd() srand(1)
        trace(made(7) == made(7.0), made(7) == made(8), rnd() == first, made() == made())";
    assert_eq!(traces(DUNGEON, (48, 40), code), ["true false true false"]);
    // Players pass seeds round, so a later release must make the same map of one.
    let sketch = "############ #..........# #..##..##..# #.########## #.########## #..........#
                  #..##..##..# #####.###### #####.###### #..........# #..##..##..# ############";
    let expected = sketch.replace('#', "1").replace('.', "2").replace([' ', '\n'], "");
    assert_eq!(traces(ROOM, (12, 12), "build_map('blocks', 4, 0, 1984) trace((survey(4)))"), [expected]);
}

#[test]
fn blocks_that_make_no_map_are_refused_with_the_reason() {
    for (sketch, cause) in [
        ("#E## \n E..E \n #..# \n #E##", "the map's edge needs a block that is closed on its left and top"),
        (
            "#### #### \n #..E E..# \n #..# #..# \n #### ####",
            "no way was found to join these blocks into a map of 4 by 4",
        ),
        (
            "#### #### \n #..E #..# \n #..# E..# \n #### ####",
            "the block at 0,0: no block has exits on its left to match this one's right",
        ),
        (
            "#o## #o## \n o..o o.## \n #..# ##.# \n #o## ####",
            "the block at 4,0: the floor at 6,2 is cut off from that at 5,1",
        ),
        ("#o## #### \n o..o #..# \n #..# #..# \n #o## ####", "the block at 4,0: it has no exit"),
        ("o### \n #..# \n #..# \n ####", "the block at 0,0: the mark at 0,0 must be on a side"),
        ("#o## \n ##.# \n #..# \n ####", "the block at 0,0: the optional exit at 1,0 has a wall just inside it"),
        ("#### \n #### \n #### \n ####", "no block has an exit"),
        ("#o### \n o...o \n #...# \n #o###", "its 5x4 tiles are not a whole number of 4x4 blocks"),
    ] {
        let message = failure(cart_with(sketch, (16, 16), "build_map('blocks', 4)")).message;
        assert!(message.starts_with(&format!("main.lua:2: build_map: scene \"blocks\": {cause}")), "{message}");
    }
    for (size, call, cause) in [
        (
            (16, 18),
            "build_map('blocks', 4)",
            "this scene's layer 0 is 16x18 tiles, which is not a whole number of 4x4 blocks",
        ),
        ((16, 16), "build_map('blocks', 0)", "a block's side is from 4 to 16 tiles, not 0"),
        ((16, 16), "build_map('map', 4)", "blocks need two layers or more"),
        ((16, 16), "build_map('none', 4)", "there is no scene called \"none\""),
    ] {
        let message = failure(cart_with(ROOM, size, call)).message;
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn free_spots_are_on_the_floor_and_the_farthest_is_the_longest_walk() {
    let code = "build_map('blocks', 4)
        local seen, count = {}, 0
        for _ = 1, 500 do
          local x, y = free_spot()
          assert(mget(x // 8, y // 8) == 2 and x % 8 == 4 and y % 8 == 4)
          if not seen[x * 100 + y] then seen[x * 100 + y], count = true, count + 1 end
        end
        trace(count, free_spot(12, 12))
        fset(2, 3, true)
        trace(free_spot())";
    // Three rooms of four tiles in a row, with two doors of two tiles.
    assert_eq!(traces(ROOM, (12, 4), code), ["16 84 20", "nil"]);
}

#[test]
fn the_manuals_events_build_its_blocks_and_bring_their_objects() {
    let code = "function _draw()
          local map, corridors = survey(4), {}
          for y = 0, rows - 1, 4 do for x = 0, columns - 1, 4 do
            if mget(x + 1, y + 2) == 1 then add(corridors, x * 8 + 12 .. ',' .. y * 8 + 12) end
          end end
          local gems = {}
          for gem in all(all_of('gem')) do add(gems, gem.x .. ',' .. gem.y) end
          local hero, stairs, longest = first_of('hero'), first_of('stairs'), 0
          local field = require('paths').field(hero.x // 8, hero.y // 8)
          for cell = 0, #map - 1 do longest = max(longest, field:distance(cell % columns, cell // columns) or 0) end
          trace(#gems > 0, table.concat(gems, ' ') == table.concat(corridors, ' '))
          trace(mget(hero.x // 8, hero.y // 8), field:distance(stairs.x // 8, stairs.y // 8) == longest)
        end";
    let (workspace, examples) = (workspace_with(ROOM, (40, 24), code), code_blocks("block-maps.md", "text"));
    let map = workspace.text("game/scenes/map.scene");
    workspace.write("game/scenes/map.scene", format!("object hero 0 0\nobject stairs 0 0\n{map}"));
    workspace.write("game/kinds.txt", "kind hero\nkind stairs\nkind gem");
    workspace.write("game/scenes/blocks.scene", &examples[0]);
    workspace.write("game/scenes/map.events", &examples[1]);
    assert_eq!(log(&mut run_cart(workspace.cart("game"))), ["true true", "2 true"]);
}
