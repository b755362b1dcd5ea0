//! One page of video memory, as the BIOS draws on it in any mode.

use std::ops::Range;

use crate::cpu::{Address, Cpu};
use crate::pc::bios::data;
use crate::pc::hardware::display::Layout;
use crate::pc::rom;
use crate::pc::screen::{read_glyph, unpack};

pub const ROWS: usize = 25;

/// A cell's place on the screen. The BIOS does not check it against the edges.
#[derive(Clone, Copy)]
pub struct Spot {
    pub row: u8,
    pub column: u8,
}

/// A rectangle of cells that lies on the screen.
pub struct Window {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

#[derive(Clone, Copy)]
pub struct Page {
    pub layout: Layout,
    number: u16,
}

impl Page {
    /// Graphics modes have one page, whichever is asked for.
    pub fn new(layout: Layout, number: u8) -> Page {
        Page { layout, number: if layout.is_text() { u16::from(number & 7) } else { 0 } }
    }

    pub fn columns(self) -> usize {
        self.layout.width() / 8
    }

    pub fn size(self) -> u16 {
        match self.layout {
            Layout::Text { columns } => u16::from(columns) / 40 * 0x800,
            Layout::Vga256 => 0xFA00,
            _ => 0x4000,
        }
    }

    pub fn start(self) -> u16 {
        self.number * self.size()
    }

    fn at(self, offset: usize) -> Address {
        Address::new(self.layout.segment(), self.start()).add(offset as u16)
    }

    pub fn cursor(self, cpu: &Cpu) -> Spot {
        let [row, column] = cpu.read_word(data::CURSORS.add(self.number * 2)).to_be_bytes();
        Spot { row, column }
    }

    pub fn set_cursor(self, cpu: &mut Cpu, to: Spot) {
        cpu.write_word(data::CURSORS.add(self.number * 2), u16::from_be_bytes([to.row, to.column]));
    }

    /// Cells are numbered row after row.
    pub fn cell(self, spot: Spot) -> usize {
        usize::from(spot.row) * self.columns() + usize::from(spot.column)
    }

    /// The left and top pixel of a cell.
    fn corner(self, cell: usize) -> (usize, usize) {
        (cell % self.columns() * 8, cell / self.columns() * 8)
    }

    /// The character in a cell and, in a text mode, its attribute.
    pub fn read(self, cpu: &Cpu, cell: usize) -> [u8; 2] {
        if self.layout.is_text() {
            return cpu.read_word(self.at(cell * 2)).to_le_bytes();
        }
        let (left, top) = self.corner(cell);
        [read_glyph(|x, y| self.pixel(cpu, left + x, top + y)), 0]
    }

    /// Writes a character. A text mode keeps the cell's attribute unless `recolour` is set.
    pub fn write(self, cpu: &mut Cpu, cell: usize, character: u8, colour: u8, recolour: bool) {
        if self.layout.is_text() {
            return cpu
                .write_bytes(self.at(cell * 2), &[character, colour][..1 + usize::from(recolour)]);
        }
        let glyph = match character {
            0x80.. if self.layout != Layout::Vga256 => {
                rom::vector(cpu, 0x1F).add(u16::from(character - 0x80) * 8)
            }
            _ => rom::vector(cpu, 0x43).add(u16::from(character) * 8),
        };
        // With one bit to a pixel, the BIOS takes only the exclusive-or from the colour.
        let colour = colour | u8::from(self.layout == Layout::Cga2);
        let paper = if self.exclusive_or(colour) { 0x80 } else { 0 };
        let (left, top) = self.corner(cell);
        for y in 0..8 {
            for (x, bit) in unpack(cpu.read_byte(glyph.add(y as u16)), 1).enumerate() {
                self.plot(cpu, left + x, top + y, if bit == 1 { colour } else { paper });
            }
        }
    }

    fn exclusive_or(self, colour: u8) -> bool {
        colour & 0x80 != 0 && self.layout != Layout::Vga256
    }

    /// A pixel's byte, and its shift and mask there; `None` in a text mode. The BIOS does not
    /// clip, so what passes the right edge lands on a later line.
    fn locate(self, x: usize, y: usize) -> Option<(Address, usize, u8)> {
        let depth = self.layout.depth();
        let shift = 8 - depth - x * depth % 8;
        (!self.layout.is_text()).then(|| {
            (
                self.at(self.layout.line_offset(y) + x * depth / 8),
                shift,
                0xFF >> (8 - depth) << shift,
            )
        })
    }

    pub fn pixel(self, cpu: &Cpu, x: usize, y: usize) -> u8 {
        self.locate(x, y).map_or(0, |(at, shift, mask)| (cpu.read_byte(at) & mask) >> shift)
    }

    pub fn plot(self, cpu: &mut Cpu, x: usize, y: usize, colour: u8) {
        if let Some((at, shift, mask)) = self.locate(x, y) {
            let kept = if self.exclusive_or(colour) { 0xFF } else { !mask };
            cpu.write_byte(at, cpu.read_byte(at) & kept ^ colour << shift & mask);
        }
    }

    /// Moves a window's contents up by `count` rows, or down if it is negative, and fills the rows
    /// that open with an attribute or a colour. Returns the number of bytes written.
    pub fn scroll(self, cpu: &mut Cpu, window: &Window, count: isize, fill: u8) -> usize {
        let (lines_per_row, cell_size, pattern) = match self.layout {
            Layout::Text { .. } => (1, 2, [b' ', fill]),
            layout => (8, layout.depth(), [fill; 2]),
        };
        let line_start = |line: usize| {
            let offset = if self.layout.is_text() {
                line * self.columns() * 2
            } else {
                self.layout.line_offset(line)
            };
            self.at(offset + window.columns.start * cell_size)
        };
        let lines = window.rows.start * lines_per_row..window.rows.end * lines_per_row;
        let length = window.columns.len() * cell_size;
        let blank = &pattern.repeat(length)[..length];
        for index in 0..lines.len() {
            let line = if count > 0 { lines.start + index } else { lines.end - 1 - index };
            match line
                .checked_add_signed(count * lines_per_row as isize)
                .filter(|from| lines.contains(from))
            {
                Some(from) => {
                    let bytes = cpu.read_bytes(line_start(from), length);
                    cpu.write_bytes(line_start(line), &bytes);
                }
                None => cpu.write_bytes(line_start(line), blank),
            }
        }
        lines.len() * length
    }
}
