//! A specimen of both fonts.

use railcart::gfx::{Canvas, Font, Palette, colour};

use crate::pictures::assert_looks_like;

#[test]
fn the_fonts_look_as_they_should() {
    let mut canvas = Canvas::screen();
    canvas.clear(colour::DARK_BLUE);
    let mut y = 3;
    for font in [Font::Wide, Font::Narrow] {
        let characters: Vec<char> = ('!'..='\u{2fff}').filter(|character| font.has(*character)).collect();
        let rows = characters.chunks(312 / font.width() as usize).map(|row| (String::from_iter(row), colour::WHITE));
        let samples = ["Déjà vu: Größe, mañana, Åsa, Noël", "if t[i].hp <= 0 then w = {m = #t} end"];
        for (text, colour) in rows.chain(samples.map(|sample| (sample.to_owned(), colour::YELLOW))) {
            canvas.text(font, text, 4, y, colour);
            y += font.height() + 3;
        }
        y += 10;
    }
    assert_looks_like("fonts", canvas.image(), &Palette::ted());
}
