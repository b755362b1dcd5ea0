//! The font functions of INT 10h.

use crate::cpu::Address;
use crate::cpu::Reg8::{AL, BH, DL};
use crate::cpu::Reg16::{BP, CX, ES};
use crate::pc::bios::data;
use crate::pc::font::FONT;
use crate::pc::rom;
use crate::pc::service::{Call, Outcome};

impl Call<'_> {
    /// Function 11h.
    pub(super) fn font_service(&mut self) -> Outcome {
        match self.byte(AL)? {
            // These choose the font that the mode has already.
            0x03 | 0x04 | 0x14 => {}
            0x20 => {
                let font = self.pointer(ES, BP)?;
                rom::set_vector(self.cpu, 0x1F, font);
            }
            0x21 if self.word(CX)? == 8 => {
                let font = self.pointer(ES, BP)?;
                rom::set_vector(self.cpu, 0x43, font);
            }
            0x23 => rom::set_vector(self.cpu, 0x43, rom::WHOLE_FONT),
            0x30 => {
                let font = match self.byte(BH)? {
                    0 => rom::vector(self.cpu, 0x1F),
                    1 => rom::vector(self.cpu, 0x43),
                    2 | 5 => self.stretch_font(rom::TALL_FONTS[0], 14),
                    3 => rom::WHOLE_FONT,
                    4 => rom::UPPER_FONT,
                    _ => self.stretch_font(rom::TALL_FONTS[1], 16),
                };
                self.set_pointer(ES, BP, font);
                self.cpu.set_word(CX, self.cpu.read_word(data::CHARACTER_HEIGHT));
                self.cpu.set_byte(DL, self.cpu.read_byte(data::LAST_ROW));
            }
            _ => return self.lacking_function(0x10, "loading a font, or more than 25 rows"),
        }
        Ok(())
    }

    fn stretch_font(&mut self, at: Address, height: usize) -> Address {
        let rows: Vec<u8> =
            FONT.iter().flat_map(|glyph| (0..height).map(move |y| glyph[y * 8 / height])).collect();
        self.cpu.write_bytes(at, &rows);
        self.charge_bytes(rows.len());
        at
    }
}
