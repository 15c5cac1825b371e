//! Shell completions and the desktop entry.

use railcart::gfx::{Canvas, Flip, Palette, Rect};

use crate::pictures::{blessing, read_png};
use crate::workspace::{PROGRAM, Workspace, repository};

#[test]
fn completions_know_the_commands_flags_and_templates() {
    let workspace = Workspace::new();
    for shell in ["bash", "zsh", "fish"] {
        let script = workspace.succeed(&["completions", shell]).out;
        assert!(["collection", "headless", "platformer"].iter().all(|word| script.contains(word)), "{shell}");
    }
}

#[test]
fn the_desktop_icon_is_the_windows_icon() {
    let (icon, mut canvas) = (railcart::shell::icon(), Canvas::new(256, 256));
    canvas.blit_scaled(&icon, icon.bounds(), Rect::new(0, 0, 256, 256), Flip::NONE);
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, 256, 256);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(Palette::ted().0.as_flattened().to_vec());
    encoder.set_trns(vec![0]);
    encoder.write_header().unwrap().write_image_data(&canvas.image().pixels).unwrap();
    let path = repository().join("bios/desktop/railcart.png");
    if blessing() {
        std::fs::write(&path, &png).unwrap();
    }
    assert!(read_png(&std::fs::read(path).unwrap()) == read_png(&png), "run the tests with RAILCART_BLESS=1");
}

#[cfg(target_os = "linux")]
#[test]
fn the_desktop_entry_names_the_program_as_one_word_and_can_be_removed() {
    let workspace = Workspace::new();
    // A link, since a file that has just been written cannot be run while another test is forking.
    let folder = tempfile::Builder::new().prefix("my \"$games\" é").tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = folder.path().join("railcart");
    std::fs::hard_link(PROGRAM, &program).unwrap();
    let run = |arguments: &[&str]| {
        let mut command = workspace.command(&program);
        assert!(
            command.args(arguments).env("XDG_DATA_HOME", workspace.path("data")).output().unwrap().status.success()
        );
        workspace
            .files("data")
            .into_iter()
            .filter(|file| !file.contains("x-railcart") && file.contains("railcart"))
            .count()
    };
    assert_eq!(run(&["desktop"]), 3);
    let entry = workspace.text("data/applications/railcart.desktop");
    assert!(entry.contains("\nExec=\"/") && entry.contains(r#"my \\"\\$games\\" é"#), "{entry}");
    assert_eq!(run(&["desktop", "--remove"]), 0);
    assert_eq!(run(&["desktop", "--remove"]), 0);
}
