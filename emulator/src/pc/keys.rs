//! Keys of the US keyboard: their names, scan codes and characters.

use bitflags::bitflags;

use super::cp437;

bitflags! {
    /// Keys held with another. The bits are those of the BIOS's shift state.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Modifiers: u8 {
        /// The left Shift key.
        const SHIFT = 0x02;
        /// Ctrl.
        const CTRL = 0x04;
        /// Alt.
        const ALT = 0x08;
    }
}

/// The scan code of each modifier.
pub(super) const MODIFIER_KEYS: [(Modifiers, u8); 3] =
    [(Modifiers::SHIFT, 0x2A), (Modifiers::CTRL, 0x1D), (Modifiers::ALT, 0x38)];

/// The keyboard's rows: the first scan code, then the characters without and with Shift.
const ROWS: [(u8, &[u8], &[u8]); 5] = [
    (0x01, b"\x1B1234567890-=\x08\t", b"\x1B!@#$%^&*()_+"),
    (0x10, b"qwertyuiop[]\r", b"QWERTYUIOP{}"),
    (0x1E, b"asdfghjkl;'`", b"ASDFGHJKL:\"~"),
    (0x2B, b"\\zxcvbnm,./", b"|ZXCVBNM<>?"),
    (0x39, b" ", b""),
];

const NAMED_CHARACTERS: [(&str, char); 8] = [
    ("enter", '\r'),
    ("return", '\r'),
    ("esc", '\x1B'),
    ("escape", '\x1B'),
    ("tab", '\t'),
    ("backspace", '\x08'),
    ("space", ' '),
    ("lt", '<'),
];

/// Name, scan code, and the code that the BIOS reports with Ctrl.
const CURSOR_KEYS: [(&str, u8, u8); 10] = [
    ("home", 0x47, 0x77),
    ("up", 0x48, 0x8D),
    ("pageup", 0x49, 0x84),
    ("left", 0x4B, 0x73),
    ("right", 0x4D, 0x74),
    ("end", 0x4F, 0x75),
    ("down", 0x50, 0x91),
    ("pagedown", 0x51, 0x76),
    ("insert", 0x52, 0x92),
    ("delete", 0x53, 0x93),
];

/// One stroke of a key, with the modifiers that are held for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub(super) scan: u8,
    character: u8,
    pub(super) modifiers: Modifiers,
}

impl Key {
    /// The key that types a character, if code page 437 has it. A line feed is Enter.
    pub fn from_char(character: char) -> Option<Key> {
        let character = cp437::byte(if character == '\n' { '\r' } else { character })?;
        for (first, plain, shifted) in ROWS {
            for (row, modifiers) in [(plain, Modifiers::empty()), (shifted, Modifiers::SHIFT)] {
                if let Some(column) = row.iter().position(|&c| c == character) {
                    let scan = first + column as u8;
                    return Some(Key { scan, character, modifiers });
                }
            }
        }
        if character < b' ' {
            let letter = Key::from_char(char::from(character + b'@').to_ascii_lowercase())?;
            return Some(letter.with(Modifiers::CTRL));
        }
        // As if typed by its number with Alt, which gives no scan code.
        Some(Key { scan: 0, character, modifiers: Modifiers::empty() })
    }

    /// The key with a name such as `Enter`, `F1`, `PageUp` or `Ctrl-Left`, in any case.
    pub fn named(name: &str) -> Option<Key> {
        if let Ok(character) = name.parse() {
            return Key::from_char(character);
        }
        if let Some((prefix, rest)) = name.split_once(['-', '+']) {
            let modifier = Modifiers::from_name(&prefix.to_ascii_uppercase())?;
            let key = Key::named(&rest.to_ascii_lowercase())?;
            return Some(key.with(modifier));
        }
        let name = name.to_ascii_lowercase();
        if let Some(&(_, character)) = NAMED_CHARACTERS.iter().find(|key| key.0 == name) {
            return Key::from_char(character);
        }
        let scan = match CURSOR_KEYS.iter().find(|key| key.0 == name) {
            Some(key) => key.1,
            None => match name.strip_prefix('f')?.parse::<u8>().ok()? {
                number @ 1..=10 => 0x3A + number,
                number @ 11..=12 => 0x4C + number,
                _ => return None,
            },
        };
        Some(Key { scan, character: 0, modifiers: Modifiers::empty() })
    }

    /// The same key with more modifiers held.
    pub fn with(mut self, modifiers: Modifiers) -> Key {
        self.modifiers |= modifiers;
        if self.modifiers.contains(Modifiers::SHIFT) {
            let shifted = ROWS
                .iter()
                .find_map(|(first, _, row)| row.get(usize::from(self.scan.checked_sub(*first)?)));
            self.character = shifted.copied().unwrap_or(self.character);
        }
        self
    }

    /// What INT 16h reports: a scan code in the high byte and a character in the low.
    pub(super) fn bios_code(self) -> u16 {
        const ALT: u8 = 3;
        const CTRL: u8 = 2;
        const SHIFT: u8 = 1;
        // Only the strongest modifier counts, and the highest bit is the strongest.
        let held = self.modifiers.bits().checked_ilog2().unwrap_or(0) as u8;
        let cursor_key = CURSOR_KEYS.iter().find(|key| key.1 == self.scan);
        u16::from_be_bytes(match (self.scan, held, cursor_key) {
            (scan @ 0x3B..=0x44, SHIFT.., _) => [scan + 0x0F + 10 * held, 0],
            (scan @ 0x57..=0x58, ..) => [scan + 0x2E + 2 * held, 0],
            (_, CTRL, Some(key)) => [key.2, 0],
            (scan, ALT, Some(_)) => [scan + 0x50, 0],
            (scan @ 0x02..=0x0D, ALT, _) => [scan + 0x76, 0],
            (scan, ALT, _) | (scan @ 0x0F, SHIFT, _) => [scan, 0],
            (scan, CTRL, _) => match self.character {
                b'\r' => [scan, b'\n'],
                0x08 => [scan, 0x7F],
                character @ b'@'..=b'}' => [scan, character & 0x1F],
                character => [scan, character],
            },
            (scan, ..) => [scan, self.character],
        })
    }
}
