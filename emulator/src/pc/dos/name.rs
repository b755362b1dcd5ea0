//! File names of eight and three characters, and the ways in which DOS reads them.

use yore::code_pages::CP437;

use crate::pc::cp437;

/// The number by which FCBs and most calls know drive C:. The current drive is 0.
pub const DRIVE_C: u8 = 3;

pub fn is_valid_drive(drive: u8) -> bool {
    drive == 0 || drive == DRIVE_C
}

/// A name as an FCB holds it: in capitals, padded with spaces, and with `?` for any character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(pub [u8; 11]);

fn is_name_character(byte: u8) -> bool {
    byte > b' ' && !b".\"/\\[]:|<>+=;,\x7F".contains(&byte)
}

/// Copies the name characters at the start of `text` into a field, and gives their number.
fn read_field(text: &[u8], field: &mut [u8]) -> usize {
    let length = text.iter().take_while(|&&byte| is_name_character(byte)).count();
    field.fill(b' ');
    for (index, &byte) in text[..length.min(field.len())].iter().enumerate() {
        if byte == b'*' {
            field[index..].fill(b'?');
            break;
        }
        field[index] = cp437::upper(byte);
    }
    length
}

impl Name {
    pub const BLANK: Name = Name([b' '; 11]);
    pub const DOT: Name = Name(*b".          ");
    pub const DOT_DOT: Name = Name(*b"..         ");

    /// Reads one part of a path, cutting off what is too long.
    pub fn parse(text: &[u8]) -> Option<Name> {
        let mut name = Name::BLANK;
        let mut parts = text.splitn(2, |&byte| byte == b'.');
        let (stem, extension) = name.0.split_at_mut(8);
        let mut fill = |field| {
            let part = parts.next().unwrap_or_default().trim_ascii_end();
            read_field(part, field) == part.len()
        };
        (fill(stem) && fill(extension) && name.0[0] != b' ').then_some(name)
    }

    /// The name that differs from a host's only in case, if there is one.
    pub fn from_host(host: &str) -> Option<Name> {
        let text: Vec<u8> =
            CP437.encode(host).ok()?.iter().map(|&byte| cp437::upper(byte)).collect();
        Name::parse(&text).filter(|name| !name.has_wildcard() && name.text() == text)
    }

    /// A name such as `LONGFI~1.TXT` for a host's name that does not fit.
    pub fn alias(host: &str, number: usize) -> Name {
        let host = host.trim_start_matches('.');
        let (stem, extension) = host.rsplit_once('.').unwrap_or((host, ""));
        let usable = |text: &str| -> Vec<u8> {
            text.bytes()
                .filter(|&byte| {
                    byte.is_ascii() && is_name_character(byte) && !b"*?".contains(&byte)
                })
                .collect()
        };
        let (mut stem, suffix) = (usable(stem), format!("~{number}"));
        stem.truncate(8_usize.saturating_sub(suffix.len()));
        stem.extend(suffix.bytes());
        let mut name = Name::BLANK;
        read_field(&stem, &mut name.0[..8]);
        read_field(&usable(extension), &mut name.0[8..]);
        name
    }

    pub fn stem(&self) -> &[u8] {
        self.0[..8].trim_ascii_end()
    }

    /// As it is written, such as `NAME.EXT`.
    pub fn text(&self) -> Vec<u8> {
        match self.0[8..].trim_ascii_end() {
            [] => self.stem().to_vec(),
            extension => [self.stem(), b".", extension].concat(),
        }
    }

    pub fn host_text(&self) -> String {
        CP437.decode(&self.text()).into_owned()
    }

    pub fn has_wildcard(&self) -> bool {
        self.0.contains(&b'?')
    }

    pub fn matches(&self, pattern: &Name) -> bool {
        self.0.iter().zip(pattern.0).all(|(&byte, wanted)| wanted == b'?' || wanted == byte)
    }
}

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

    /// Function 29h, which gives the length of text that it used. Bit 0 of `options` skips a
    /// separator; bits 1 to 3 keep the old drive, name and extension where the text has none.
    pub fn parse(&mut self, text: &[u8], options: u8) -> usize {
        let skip_blanks = |from: usize| {
            from + text[from..].iter().take_while(|byte| b" \t".contains(byte)).count()
        };
        let mut at = skip_blanks(0);
        if options & 1 != 0 && text.get(at).is_some_and(|byte| b":<|>+=;,".contains(byte)) {
            at = skip_blanks(at + 1);
        }
        match text[at..] {
            [letter, b':', ..] if is_name_character(letter) => {
                self.drive = letter.to_ascii_uppercase().wrapping_sub(b'@');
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
        at
    }
}
