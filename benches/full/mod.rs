//! A cart at its limits of code, kinds, events, scenes and tiles.

use std::sync::Arc;

use railcart::cart::property::{Movement, Property};
use railcart::cart::{Cart, Kind, Placed, Scene, Setting, Setup, Tile, TileLayer, events};
use railcart::limits::{CART_EVENTS, CODE_BYTES, OBJECT_KINDS, PLACED_OBJECTS, SCENES, TILE_LAYERS, described};

fn room(number: usize) -> Scene {
    let layer = TileLayer { tile_width: 16, tile_height: 16, tiles: vec![Tile(40); 180], ..TileLayer::new(18, 10) };
    let setup = Arc::new(Setup { room: Some((number as u8 % 16, number as u8 / 16)), ..Setup::default() });
    Scene {
        name: format!("room{number}"),
        layers: std::iter::repeat_n(Arc::new(layer), TILE_LAYERS).collect(),
        setup,
        ..Scene::default()
    }
}

/// One block of walls, with an optional exit on each side.
fn blocks() -> Scene {
    let layer = |cells: u16| {
        let tiles = (0..16).map(|cell| Tile(cells >> cell & 1)).collect();
        Arc::new(TileLayer { tiles, ..TileLayer::new(4, 4) })
    };
    Scene { name: "blocks".to_owned(), layers: vec![layer(0xf99f), layer(0x6996)], ..Scene::default() }
}

pub fn cart() -> Cart {
    let function = |number| {
        format!(
            "-- Enemy {number}, caf\u{e9}.\nfunction enemy_{number}(self, speed)\n  if self.x > {number} then\n    \
             self.name = \"enemy\" .. flr(speed * 2.5)\n  end\n  spr(self.sprite, self.x, self.y)\nend\n\n"
        )
    };
    let mut code = String::new();
    for next in (0..).map(function) {
        if code.len() + next.len() > CODE_BYTES {
            break;
        }
        code += &next;
    }
    let mut cart = Cart::from_code("main.lua", &code);
    let kind =
        |number| Kind::read(&format!("kind kind{number}\nmovement platform\nsprite {number}\nsize 16,16")).unwrap();
    let event = |number| {
        let other = format!("kind{}", number % (OBJECT_KINDS - 1));
        format!(
            "when kind0 collides with {other}\nand score > {number}\nthen destroy {other}\nand add (kind0.x * 2) to score\n"
        )
    };
    let events: String = (0..CART_EVENTS).map(event).collect();
    cart.events = Arc::new(events::text::read(&events, described::CART_EVENTS).unwrap());
    let layer = TileLayer {
        tiles: (0..1 << 16).map(|cell| Tile((cell / 9000 + 2) as u16)).collect(),
        ..TileLayer::new(256, 256)
    };
    let layers = (0..TILE_LAYERS).map(|_| Arc::new(layer.clone())).collect();
    let settings = [(Property::Movement, Movement::Patrol as i32), (Property::Sprite, 2), (Property::Length, 16)];
    let settings = settings.map(|(property, number)| (property, Setting::Number(number))).into();
    cart.kinds.push(Arc::new(Kind { name: "guard".to_owned(), settings, ..Kind::default() }));
    cart.kinds.extend((0..OBJECT_KINDS - 1).map(kind).map(Arc::new));
    let guard =
        |at| Placed { kind: "guard".to_owned(), x: 20 + at % 64 * 31, y: 20 + at / 64 * 60, ..Placed::default() };
    let objects = Arc::new((0..PLACED_OBJECTS as i32).map(guard).collect());
    cart.scenes.push(Arc::new(Scene { layers, objects, ..Scene::blank("main") }));
    cart.scenes.extend((0..SCENES - 3).map(room).chain([blocks()]).map(Arc::new));
    Arc::make_mut(&mut cart.banks[0]).flags[1] = 1;
    Arc::make_mut(&mut cart.banks[0])
        .image
        .pixels
        .iter_mut()
        .zip(0_usize..)
        .for_each(|(pixel, at)| *pixel = (at / 700) as u8);
    cart
}
