//! Reading a file's name from text into an FCB.

use super::name::{DRIVE_C, Name, fill_field, is_name_character};
use crate::cpu::Reg8::AL;
use crate::cpu::Reg16::{DI, DS, ES, SI};
use crate::pc::service::{Call, Outcome};

/// The drive and the name at the start of an FCB.
#[derive(Clone, Copy)]
pub struct FcbName {
    pub drive: u8,
    pub name: Name,
}

impl FcbName {
    pub const BLANK: FcbName = FcbName { drive: 0, name: Name::BLANK };

    pub fn from_bytes(bytes: &[u8]) -> FcbName {
        FcbName { drive: bytes[0], name: Name(std::array::from_fn(|index| bytes[index + 1])) }
    }

    pub fn bytes(&self) -> Vec<u8> {
        [&[self.drive][..], &self.name.0].concat()
    }

    /// Function 29h, which gives the length of text that it used and whether that names a drive that
    /// does not exist. Bit 0 of `options` skips a separator; bits 1 to 3 keep the old drive, name
    /// and extension where the text has none.
    pub fn parse(&mut self, text: &[u8], options: u8) -> (usize, bool) {
        let skip_blanks = |from: usize| {
            from + text[from..].iter().take_while(|byte| b" \t".contains(byte)).count()
        };
        let mut at = skip_blanks(0);
        if options & 1 != 0 && text.get(at).is_some_and(|byte| b":<|>+=;,".contains(byte)) {
            at = skip_blanks(at + 1);
        }
        let mut is_bad_drive = false;
        match text[at..] {
            [letter, b':', ..] if is_name_character(letter) => {
                self.drive = letter.to_ascii_uppercase().wrapping_sub(b'@');
                is_bad_drive = self.drive != DRIVE_C;
                at += 2;
            }
            _ if options & 2 == 0 => self.drive = 0,
            _ => {}
        }
        let (stem, extension) = self.name.0.split_at_mut(8);
        if options & 4 == 0 || text.get(at).copied().is_some_and(is_name_character) {
            at += read_field(&text[at..], stem);
        }
        if text.get(at) == Some(&b'.') {
            at += 1 + read_field(&text[at + 1..], extension);
        } else if options & 8 == 0 {
            extension.fill(b' ');
        }
        (at, is_bad_drive)
    }
}

/// Copies the name characters at the start of `text` into a field, and gives their number.
fn read_field(text: &[u8], field: &mut [u8]) -> usize {
    let length = text.iter().take_while(|&&byte| is_name_character(byte)).count();
    fill_field(&text[..length], field);
    length
}

impl Call<'_> {
    /// Function 29h.
    pub(super) fn parse_file_name(&mut self) -> Outcome {
        let (text, target) = (self.pointer(DS, SI)?, self.pointer(ES, DI)?);
        let mut fcb = FcbName::from_bytes(&self.cpu.read_bytes(target, 12));
        let (used, is_bad_drive) = fcb.parse(&self.cpu.read_bytes(text, 0x100), self.byte(AL)?);
        self.cpu.write_bytes(target, &[fcb.bytes(), vec![0; 4]].concat());
        self.cpu.set_word(SI, text.add(used as u16).offset);
        self.cpu.set_byte(AL, if is_bad_drive { 0xFF } else { fcb.name.has_wildcard().into() });
        Ok(())
    }
}
