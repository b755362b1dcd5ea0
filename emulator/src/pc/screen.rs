//! What the monitor shows, as pixels or as text.

use super::cp437;
use super::font::FONT;
use super::hardware::display::{
    BLINK, CURSOR_ADDRESS, CURSOR_SHAPE, Display, Layout, MAX_SCAN_LINE, START_ADDRESS,
};

const HEIGHT: usize = 200;

/// Red, green and blue, each from 0 to 255.
pub type Rgb = [u8; 3];

/// The screen at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Screen {
    layout: Layout,
    /// The part of video memory that is shown, from the top left, with no gaps.
    bytes: Vec<u8>,
    palette: Vec<Rgb>,
    cell_height: usize,
    blinks: bool,
    cursor: Option<usize>,
}

/// A character on a text screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// Its byte in code page 437.
    pub character: u8,
    /// Its colour, as an index into [`Screen::palette`].
    pub foreground: u8,
    /// The colour behind it.
    pub background: u8,
}

impl Cell {
    /// Whether it looks like a cleared screen.
    pub fn is_blank(self) -> bool {
        matches!(self.character, 0 | b' ' | 0xFF) && self.background == 0
    }
}

/// The pixels of a screen. On a monitor, they fill a picture of 4 by 3.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// 320 or 640.
    pub width: usize,
    /// Always 200.
    pub height: usize,
    /// Row after row, each pixel as an index into [`Screen::palette`]: in a graphics mode, the
    /// value that it has in video memory.
    pub pixels: Vec<u8>,
}

impl Picture {
    /// The pixel in column `x` of row `y`.
    pub fn pixel(&self, x: usize, y: usize) -> u8 {
        self.pixels[y * self.width..][..self.width][x]
    }
}

impl Screen {
    pub(super) fn capture(display: &Display, memory: &[u8]) -> Screen {
        let layout = display.layout;
        let memory = &memory[usize::from(layout.segment()) * 16..][..layout.size()];
        let start = usize::from(display.crtc_word(START_ADDRESS));
        let cell_height = usize::from(display.crtc[MAX_SCAN_LINE] & 0x1F).min(7) + 1;
        let mut bytes = Vec::new();
        // Addresses wrap around in a bank.
        let mut copy = |bank: &[u8], from: usize, length: usize| {
            let (before, after) = bank.split_at(from % bank.len());
            bytes.extend(&after[..length.min(after.len())]);
            bytes.extend(&before[..length.saturating_sub(after.len())]);
        };
        match layout {
            Layout::Text { columns } => {
                copy(memory, start * 2, usize::from(columns) * 2 * HEIGHT.div_ceil(cell_height))
            }
            Layout::Vga256 => copy(memory, start * 4, 320 * HEIGHT),
            Layout::Cga4 | Layout::Cga2 => {
                for y in 0..HEIGHT {
                    copy(&memory[y % 2 * 0x2000..][..0x2000], start * 2 + y / 2 * 80, 80);
                }
            }
        }
        let cursor = usize::from(display.crtc_word(CURSOR_ADDRESS)).checked_sub(start);
        let has_cursor = layout.is_text() && display.crtc[CURSOR_SHAPE] & 0x20 == 0;
        Screen {
            layout,
            cursor: cursor.filter(|cell| has_cursor && cell * 2 < bytes.len()),
            bytes,
            palette: display.palette.colours(layout),
            cell_height,
            blinks: display.control & BLINK != 0,
        }
    }

    /// Whether it is as a change of mode leaves it.
    pub fn is_blank(&self) -> bool {
        if self.layout.is_text() {
            self.bytes.chunks_exact(2).all(|pair| self.cell(pair).is_blank())
        } else {
            self.bytes.iter().fold(0, |all, byte| all | byte) == 0
        }
    }

    /// The colours: 2, 4, 16 or 256 of them, by the mode.
    pub fn palette(&self) -> &[Rgb] {
        &self.palette
    }

    /// The rows of characters, unless the mode is graphics or has cells too low to read.
    pub fn cells(&self) -> Option<Vec<Vec<Cell>>> {
        (self.layout.is_text() && self.cell_height == 8).then(|| self.rows())
    }

    /// The column and row of a text mode's cursor, if it shows.
    pub fn cursor(&self) -> Option<(usize, usize)> {
        let columns = self.layout.width() / 8;
        self.cursor.map(|cell| (cell % columns, cell / columns))
    }

    /// The characters as lines without trailing blanks. In a graphics mode, they are the BIOS's
    /// glyphs that stand on colour 0 in the cells of the text grid.
    pub fn text(&self) -> String {
        let rows: Vec<Vec<u8>> = match self.cells() {
            Some(rows) => {
                rows.iter().map(|row| row.iter().map(|cell| cell.character).collect()).collect()
            }
            None => {
                let picture = self.picture();
                let read = |column: usize, row: usize| {
                    read_glyph(|x, y| picture.pixel(column * 8 + x, row * 8 + y))
                };
                (0..HEIGHT / 8)
                    .map(|row| (0..picture.width / 8).map(|column| read(column, row)).collect())
                    .collect()
            }
        };
        let line = |row: &Vec<u8>| {
            row.iter().map(|&byte| cp437::symbol(byte)).collect::<String>().trim_end().to_owned()
        };
        rows.iter().map(line).collect::<Vec<_>>().join("\n").trim_end().to_owned()
    }

    /// The pixels, in any mode. The cursor is left out, and blinking text is lit.
    pub fn picture(&self) -> Picture {
        let width = self.layout.width();
        let mut pixels = Vec::with_capacity(width * HEIGHT);
        if self.layout.is_text() {
            let rows = self.rows();
            for y in 0..HEIGHT {
                for cell in &rows[y / self.cell_height] {
                    let bits = FONT[usize::from(cell.character)][y % self.cell_height];
                    pixels.extend(
                        unpack(bits, 1)
                            .map(|bit| if bit == 1 { cell.foreground } else { cell.background }),
                    );
                }
            }
        } else {
            for &byte in &self.bytes {
                pixels.extend(unpack(byte, self.layout.depth()));
            }
        }
        Picture { width, height: HEIGHT, pixels }
    }

    fn rows(&self) -> Vec<Vec<Cell>> {
        let row = |bytes: &[u8]| bytes.chunks_exact(2).map(|pair| self.cell(pair)).collect();
        self.bytes.chunks(self.layout.width() / 4).map(row).collect()
    }

    fn cell(&self, pair: &[u8]) -> Cell {
        let background = pair[1] >> 4 & if self.blinks { 0x07 } else { 0x0F };
        Cell { character: pair[0], foreground: pair[1] & 0x0F, background }
    }
}

/// The pixels of `depth` bits in a byte, from the left.
pub(super) fn unpack(byte: u8, depth: usize) -> impl Iterator<Item = u8> {
    (0..8 / depth).map(move |index| byte << (index * depth) >> (8 - depth))
}

/// The character whose glyph the pixels of a cell form, or 0.
pub(super) fn read_glyph(pixel: impl Fn(usize, usize) -> u8) -> u8 {
    let glyph =
        std::array::from_fn(|y| (0..8).fold(0, |bits, x| bits << 1 | u8::from(pixel(x, y) != 0)));
    FONT.iter().position(|known| *known == glyph).unwrap_or(0) as u8
}
