//! The way from a pixel's value to a colour: the attribute registers, then the VGA's DAC.

use super::display::Layout;
use crate::pc::screen::Rgb;

/// Red, green and blue, each from 0 to 63.
pub type DacColour = [u8; 3];

/// The attribute register that holds the border's colour.
pub const BORDER: usize = 0x11;

const TEXT_ATTRIBUTES: [u8; 16] =
    [0, 1, 2, 3, 4, 5, 0x14, 7, 0x38, 0x39, 0x3A, 0x3B, 0x3C, 0x3D, 0x3E, 0x3F];
const GREYS: [u8; 16] = [0, 5, 8, 11, 14, 17, 20, 24, 28, 32, 36, 40, 45, 50, 56, 63];
/// The five levels of each of mode 13h's nine wheels of 24 hues.
const WHEELS: [[u8; 5]; 9] = [
    [0, 16, 31, 47, 63],
    [31, 39, 47, 55, 63],
    [45, 49, 54, 58, 63],
    [0, 7, 14, 21, 28],
    [14, 17, 21, 24, 28],
    [20, 22, 24, 26, 28],
    [0, 4, 8, 12, 16],
    [8, 10, 12, 14, 16],
    [11, 12, 13, 15, 16],
];

#[derive(Clone)]
pub struct Palette {
    pub attributes: [u8; 32],
    pub dac: [DacColour; 256],
    pub dac_mask: u8,
}

impl Palette {
    /// The colours that the BIOS sets with a mode.
    pub fn new(layout: Layout) -> Palette {
        let mut palette = Palette { attributes: [0; 32], dac: [[0; 3]; 256], dac_mask: 0xFF };
        for (colour, attribute) in (0..16).zip(&mut palette.attributes) {
            *attribute = match layout {
                Layout::Text { .. } => TEXT_ATTRIBUTES[usize::from(colour)],
                Layout::Vga256 => colour,
                _ => cga_attribute(colour),
            };
        }
        for (index, colour) in (0..=255).zip(&mut palette.dac) {
            *colour = match (layout, index) {
                (Layout::Vga256, _) => vga_colour(index),
                (_, 64..) => break,
                (Layout::Text { .. }, _) => ega_colour(index),
                _ => cga_colour(index & 7 | index >> 1 & 8),
            };
        }
        palette
    }

    /// Sets the colours of a CGA graphics mode as its colour select register, port 3D9h, does.
    pub fn select(&mut self, layout: Layout, register: u8, no_burst: bool) {
        let (chosen, bright) = (register & 0x0F, register >> 1 & 8);
        let colours = match layout {
            Layout::Cga2 => [0, chosen, 0, 0],
            Layout::Cga4 if no_burst => [chosen, 3 | bright, 4 | bright, 7 | bright],
            Layout::Cga4 if register & 0x20 != 0 => [chosen, 3 | bright, 5 | bright, 7 | bright],
            Layout::Cga4 => [chosen, 2 | bright, 4 | bright, 6 | bright],
            _ => return,
        };
        self.attributes[..4].copy_from_slice(&colours.map(cga_attribute));
    }

    /// The colour of each value that a pixel can have.
    pub fn colours(&self, layout: Layout) -> Vec<Rgb> {
        let colour = |index: u8| {
            self.dac[usize::from(index & self.dac_mask)].map(|level| level << 2 | level >> 4)
        };
        let count = match layout {
            Layout::Vga256 => return (0..=255).map(colour).collect(),
            Layout::Text { .. } => 16,
            Layout::Cga4 => 4,
            Layout::Cga2 => 2,
        };
        self.attributes[..count].iter().map(|attribute| colour(attribute & 0x3F)).collect()
    }
}

/// In the 200-line modes, intensity is bit 4 of an attribute register.
pub fn cga_attribute(colour: u8) -> u8 {
    colour & 7 | (colour & 8) << 1
}

/// Bits 2 to 0 are two thirds of red, green and blue; bits 5 to 3 are the other third.
fn ega_colour(bits: u8) -> DacColour {
    [2, 1, 0].map(|bit| (bits >> bit & 1) * 42 + (bits >> (bit + 3) & 1) * 21)
}

fn cga_colour(colour: u8) -> DacColour {
    ega_colour(TEXT_ATTRIBUTES[usize::from(colour)])
}

fn vga_colour(index: u8) -> DacColour {
    match usize::from(index) {
        0..16 => cga_colour(index),
        index @ 16..32 => [GREYS[index - 16]; 3],
        index @ 32..248 => {
            let (wheel, hue) = (WHEELS[(index - 32) / 24], (index - 32) % 24);
            // Each primary rises, stays, falls and rests, a third of a turn after the last.
            [0, 16, 8].map(|phase| {
                let angle = (hue + phase) % 24;
                wheel[angle.min(16_usize.saturating_sub(angle)).min(4)]
            })
        }
        _ => [0; 3],
    }
}
