//! Carrying art from one cart to another, whose own colours may be in other entries.

use crate::cart::Colours;
use crate::gfx::{Rgb, TED, seen_distance};

/// What each palette entry of foreign art becomes in a cart.
pub struct Adoption {
    pub entries: [u8; 256],
    /// How many colours found no free entry, and became the nearest one.
    pub approximated: usize,
}

/// Gives each of the `foreign` colours that `pixels` use an entry in `own`: one that has it already, or a free one
/// that is not `reserved` for films.
pub fn adopt(own: &mut Colours, reserved: &[bool], foreign: &Colours, pixels: &[u8]) -> Adoption {
    let mut is_used = [false; 256];
    pixels.iter().for_each(|&pixel| is_used[usize::from(pixel)] = true);
    let mut adoption = Adoption { entries: std::array::from_fn(|index| index as u8), approximated: 0 };
    for slot in (0..foreign.0.len()).filter(|slot| is_used[Colours::FIRST + slot]) {
        let wanted = foreign.0[slot];
        if own.0[slot] == wanted {
            continue;
        }
        let rgb = wanted.unwrap_or_default();
        let holding =
            |entry| [slot].into_iter().chain(0..own.0.len()).find(|&slot| own.0[slot] == entry && !reserved[slot]);
        adoption.entries[Colours::FIRST + slot] = match holding(Some(rgb)).or(holding(None)) {
            Some(found) => {
                own.0[found] = Some(rgb);
                (Colours::FIRST + found) as u8
            }
            None => {
                adoption.approximated += 1;
                nearest(own, rgb)
            }
        };
    }
    adoption
}

/// The opaque entry that looks most like a colour.
pub fn nearest(own: &Colours, rgb: Rgb) -> u8 {
    let entries = (0..=u8::MAX).zip(TED.iter().copied().map(Some).chain(own.0)).skip(1);
    entries.filter_map(|(index, entry)| Some((seen_distance(rgb, entry?), index))).min().map_or(0, |(_, index)| index)
}

/// How an entry looks. A free one is black.
pub fn rgb(own: &Colours, index: u8) -> Rgb {
    match usize::from(index).checked_sub(Colours::FIRST) {
        Some(slot) => own.0[slot].unwrap_or_default(),
        None => TED[usize::from(index)],
    }
}
