//! Films against ffmpeg, which must be installed: size, speed and memory. Then how soon a cart full of film starts.
//!
//! `cargo bench --bench film -- CLIP` measures a video of your own. Without one, ffmpeg draws a grainy moving scene.
//! Times are processor time, and the best of several. ffmpeg's are less that of only reading the same file.

mod choice;

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use cpu_time::ThreadTime;
use image::RgbaImage;
use railcart::cart::film::{ReelBuilder, Viewer};
use railcart::cart::{Cart, Film, file};
use railcart::console::{Boot, Input, Machine};
use railcart::flic::Reader;
use railcart::host::carts;
use railcart::host::files::Existing;
use railcart::import::film::{self, FilmOptions, Footage, SCREEN, Still, USUAL_RATE};
use railcart::limits::MEDIA_BYTES;
use wait4::Wait4;

const ROUNDS: usize = 7;
const FRAME_BYTES: usize = 4 * SCREEN.0 * SCREEN.1;
const RAW: &str = "-f rawvideo -pix_fmt rgba -s 320x200 -r 15 -i clip.raw";
const SCENE: &str = "mandelbrot=s=640x400:r=15:end_pts=200,gblur=sigma=2,eq=saturation=0.5,noise=c0s=8:c0f=t";

/// Processor seconds, and the most memory.
fn run(command: &mut Command) -> (f64, u64) {
    let used = command.stdout(Stdio::null()).spawn().expect("it should be installed").wait4().unwrap();
    assert!(used.status.success(), "{command:?}");
    ((used.rusage.utime + used.rusage.stime).as_secs_f64(), used.rusage.maxrss)
}

fn ffmpeg(arguments: &str) -> f64 {
    run(Command::new("ffmpeg").args(["-v", "error", "-y", "-threads", "1"]).args(arguments.split(' '))).0
}

fn best(mut measure: impl FnMut() -> f64) -> f64 {
    (0..ROUNDS).map(|_| measure()).fold(f64::INFINITY, f64::min)
}

fn timed<T>(mut work: impl FnMut() -> T) -> f64 {
    best(|| {
        let start = ThreadTime::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    })
}

/// As `railcart import` would, compression included.
fn encode(raw: &[u8]) -> Film {
    let still = |levels: &[u8]| Ok(Still::Colour(RgbaImage::from_raw(320, 200, levels.to_vec()).unwrap()));
    let stills = Box::new(raw.chunks(FRAME_BYTES).map(still));
    let footage = Footage { size: SCREEN, rate: USUAL_RATE, frames: None, is_drawn: false, has_sound: false, stills };
    let cart = Cart::default();
    let film =
        film::make(&cart, footage, &FilmOptions::default(), film::choose_entries(&cart, None), &|_| true).unwrap();
    film.reel.pack_blocks().unwrap();
    film
}

fn repeated(film: &Film, times: usize) -> Film {
    let mut builder = ReelBuilder::new(SCREEN.0, SCREEN.1).unwrap();
    (0..times).flat_map(|_| film.reel.blocks()).for_each(|(_, block)| builder.share(block).unwrap());
    Film { reel: Arc::new(builder.finish().unwrap()), ..film.clone() }
}

fn cart_of(code: &str, film: Option<Film>) -> Cart {
    let films = film.map(|film| ("clip".to_owned(), Arc::new(film))).into_iter().collect();
    Cart { films: Arc::new(films), ..Cart::from_code("main.lua", code) }
}

fn decibels(film: &Film, raw: &[u8]) -> f64 {
    let (mut viewer, mut error) = (Viewer::default(), 0.0);
    for (frame, levels) in raw.chunks(FRAME_BYTES).enumerate() {
        for (shown, wanted) in viewer.picture(&film.reel, frame).unwrap().colours().iter().zip(levels.chunks(4)) {
            error += shown.iter().zip(wanted).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum::<f64>();
        }
    }
    10.0 * (255.0 * 255.0 * (raw.len() / 4 * 3) as f64 / error).log10()
}

/// It comes first, since a child's peak memory counts its parent's.
fn memory() {
    let encode = |arguments: &str| {
        run(Command::new(env!("CARGO_BIN_EXE_railcart")).args(["flc", "encode", "--force"]).args(arguments.split(' ')))
            .1
    };
    // From an FLC, so that ffmpeg's memory is not counted.
    let [short, long] = [0, 9].map(|loops| {
        ffmpeg(&format!("-stream_loop {loops} {RAW} -c:v rawvideo -pix_fmt bgra source.avi"));
        encode("source.avi -o source.flc");
        encode("source.flc -o again.flc --quality 49") as f64 / 1e6
    });
    println!("memory to encode   {short:.1} MB, and {long:.1} MB for ten times the length");
}

fn starting(film: &Film) {
    let full = repeated(film, MEDIA_BYTES / film.bytes());
    let playing = "film('clip', { from = 1000 })";
    for (what, cart) in [
        ("no film", cart_of("", None)),
        ("film", cart_of("", Some(full.clone()))),
        ("film, playing", cart_of(playing, Some(full))),
    ] {
        carts::write_file(Path::new("game.cart"), &cart, Existing::Replace).unwrap();
        carts::write_folder(Path::new("game"), &cart, Existing::Replace).unwrap();
        let [file, folder] = ["game.cart", "game"].map(|name| {
            let start = || {
                Machine::new(carts::open(Path::new(name)).unwrap().cart.into(), Boot::default())
                    .run_frame(&Input::default())
            };
            1e3 * timed(|| start().unwrap())
        });
        let mebibytes = cart.media_bytes() >> 20;
        println!("first frame        {file:.2} ms from a file, {folder:.2} ms from a folder: {mebibytes} MiB, {what}");
    }
}

fn main() {
    let clip = choice::word().map(|clip| fs::canonicalize(clip).unwrap());
    let scratch = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&scratch).unwrap();
    let mut command = Command::new("ffmpeg");
    match &clip {
        Some(clip) => command.args(["-v", "error", "-i"]).arg(clip),
        None => command.args(["-v", "error", "-f", "lavfi", "-i", SCENE]),
    };
    let fill = "fps=15,scale=320:200:force_original_aspect_ratio=increase,crop=320:200";
    run(command.args(["-t", "10", "-vf", fill, "-f", "rawvideo", "-pix_fmt", "rgba", "clip.raw"]));
    memory();

    let raw = fs::read("clip.raw").unwrap();
    let (film, frames) = (encode(&raw), (raw.len() / FRAME_BYTES) as f64);
    let gif = format!("{RAW} -filter_complex split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none");
    ffmpeg(&format!("{gif} clip.gif"));
    let (packed, rival) =
        (file::write(&cart_of("", Some(film.clone()))).unwrap().len(), fs::read("clip.gif").unwrap().len());
    let share = packed as f64 / rival as f64;
    println!("size               {packed} bytes at {:.1} dB, {share:.2} of the GIF's {rival}", decibels(&film, &raw));

    let report = |what: &str, ours: f64, theirs: f64, frames: f64| {
        let [ours, theirs] = [ours, theirs].map(|seconds| seconds * 1e6 / frames);
        println!("{what:19}{ours:.1} us a frame against {theirs:.1}: {:.1} times as fast", theirs / ours);
    };
    let theirs = best(|| ffmpeg(&format!("{gif} -f null -"))) - best(|| ffmpeg(&format!("{RAW} -f null -")));
    report("encoding", timed(|| encode(&raw)), theirs, frames);

    let long = repeated(&film, 20).reel.to_flc(USUAL_RATE).unwrap();
    fs::write("long.flc", &long).unwrap();
    let ours = timed(|| {
        let mut reader = Reader::new(&long[..]).unwrap();
        while black_box(reader.next_picture().unwrap()).is_some() {}
    });
    let theirs = best(|| ffmpeg("-i long.flc -f null -")) - best(|| ffmpeg("-i long.flc -c copy -f null -"));
    report("decoding", ours, theirs, 20.0 * frames);
    starting(&film);
}
