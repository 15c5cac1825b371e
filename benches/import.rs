//! How the time and memory of an import or an export grow with its size. Each case is the real program, started afresh.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use image::{Rgba, RgbaImage};
use wait4::Wait4;

fn noise(a: u32, b: u32) -> u32 {
    (a.wrapping_mul(0x9e37_79b9) ^ b.wrapping_mul(0x85eb_ca6b)).wrapping_mul(0xc2b2_ae35) >> 8
}

/// Smooth, with grain, and far more colours than the palette has.
fn photo(path: &Path, width: u32, height: u32, seed: u32) {
    let level = |at: u32, side: u32, grain: u32| (at * 224 / side + grain % 32) as u8;
    let pixel = |x, y| {
        Rgba([
            level(x, width, noise(x + seed, y)),
            level(y, height, noise(y, x + seed)),
            level(x + y, width + height, 0),
            255,
        ])
    };
    RgbaImage::from_fn(width, height, pixel).save(path).expect("the folder is writable");
}

fn hiss(path: &Path, minutes: u32) -> hound::Result<()> {
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: 44_100,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(path, spec)?;
    (0..2 * 44_100 * 60 * minutes).try_for_each(|at| writer.write_sample(noise(at, at / 7) as i16 / 4))?;
    writer.finalize()
}

/// Four full layers, and an object for every 32 cells.
fn map(side: u32) -> String {
    let cells = side * side;
    let layer = |id: u32| {
        let ids: String = (0..cells).map(|cell| format!("{},", noise(cell, id) % 200)).collect();
        format!("<layer id=\"{id}\"><data encoding=\"csv\">{ids}</data></layer>")
    };
    let object = |id: u32| format!("<object id=\"{id}\" type=\"k{}\" x=\"{id}\" y=\"9\"/>", id % 100);
    format!(
        "<map width=\"{side}\" height=\"{side}\" tilewidth=\"16\" tileheight=\"16\">\
         <tileset firstgid=\"1\" name=\"t\" tilewidth=\"16\" tileheight=\"16\"><image source=\"tiles.png\"/></tileset>\
         {}<objectgroup>{}</objectgroup></map>",
        (1..=4).map(layer).collect::<String>(),
        (1..=(cells / 32).min(2048)).map(object).collect::<String>()
    )
}

/// The least processor time of three runs, each on a cart that `is_fresh` or that has had the file before.
fn report(name: &str, folder: &Path, arguments: &[&str], is_fresh: bool) {
    time(name, folder, &[&["import", "game"], arguments].concat(), is_fresh);
}

fn export(name: &str, folder: &Path, arguments: &[&str]) {
    time(name, folder, &[&["export", "game", "--force"], arguments].concat(), false);
}

fn time(name: &str, folder: &Path, arguments: &[&str], is_fresh: bool) {
    let program = env!("CARGO_BIN_EXE_railcart");
    let run = |_| {
        if is_fresh {
            fs::remove_dir_all(folder.join("game")).ok();
            fs::create_dir(folder.join("game"))
                .and_then(|()| fs::write(folder.join("game/cart.toml"), ""))
                .expect("the folder is writable");
        }
        let mut command = Command::new(program);
        command.args(arguments).current_dir(folder).env("RAILCART_HOME", folder.join("home"));
        let used = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .and_then(|child| child.wait4())
            .expect("it runs");
        (used.rusage.utime + used.rusage.stime, used.rusage.maxrss >> 20, used.status.success())
    };
    let (time, memory, is_taken) = (0..3).map(run).min().unwrap_or_default();
    println!(
        "{name:44}{:8.0} ms{memory:6} MiB  {}",
        time.as_secs_f64() * 1000.0,
        if is_taken { "" } else { "refused" }
    );
}

fn main() {
    let scratch = tempfile::tempdir().expect("there is a folder for temporary files");
    let folder = scratch.path();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.join(name), bytes).expect("the folder is writable");
    // A child's peak counts its parent's, so the cases that need little memory to make come first.
    write("huge.tga", &[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x60, 0xea, 0x60, 0xea, 32, 8]);
    report("an image of 60000x60000", folder, &["huge.tga", "--as", "picture"], true);
    for minutes in [1, 10] {
        hiss(&folder.join("hiss.wav"), minutes).expect("the folder is writable");
        report(&format!("{minutes} min of stereo sound"), folder, &["hiss.wav"], true);
        export("  exported", folder, &["--song", "hiss", "-o", "out.wav"]);
    }
    fs::create_dir(folder.join("clip")).expect("the folder is writable");
    for frames in [0..15, 15..150] {
        let count = frames.end;
        frames.for_each(|frame| photo(&folder.join(format!("clip/{frame}.tga")), 320, 200, frame));
        report(&format!("a folder of {count} frames"), folder, &["clip"], true);
        export("  exported as a GIF", folder, &["--film", "clip", "-o", "out.gif"]);
        export("  exported as an FLC", folder, &["--film", "clip", "-o", "out.flc"]);
        time("  and that decoded", folder, &["flc", "decode", "out.flc", "-o", "frames", "--force"], false);
    }
    photo(&folder.join("tiles.png"), 256, 256, 0);
    report("a bank of many colours", folder, &["tiles.png"], true);
    for side in [64, 128, 256] {
        write("yard.tmx", map(side).as_bytes());
        report(&format!("a map of 4 layers of {side}x{side}"), folder, &["yard.tmx"], true);
        export("  exported for Tiled", folder, &["--scene", "yard", "-o", "out.tmj"]);
        export("  exported as a picture", folder, &["--scene", "yard", "-o", "out.png"]);
    }
    report("the same again", folder, &["yard.tmx"], false);
    write("yard.tmx", map(512).as_bytes());
    report("a map of 4 layers of 512x512", folder, &["yard.tmx"], true);
    for side in [1024, 2048, 4096] {
        photo(&folder.join("photo.tga"), side, side, 0);
        report(&format!("an image of {side}x{side}, shrunk"), folder, &["photo.tga", "--as", "picture"], true);
        report("  as a palette", folder, &["photo.tga", "--as", "palette"], true);
    }
}
