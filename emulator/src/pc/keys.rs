//! Keys of the US keyboard, and scripts of them such as `hello<Enter><Up*3>`.

use std::str::FromStr;
use std::time::Duration;

use bitflags::bitflags;
use thiserror::Error;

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

/// The most keys and pauses that one script can hold.
const MAX_KEYS: usize = 1_000_000;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stroke {
    Key(Key),
    Pause(Duration),
}

/// A script of keys. Text stands for itself; `<Enter>` names a key, `<Up*3>` repeats one, and
/// `<Wait*500>` pauses for that many milliseconds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Keys(pub(super) Vec<Stroke>);

/// What is wrong with a script of keys.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum KeysError {
    /// A name in angle brackets that is not a key's.
    #[error(
        "no key is named {0:?}; try <Enter>, <Esc>, <Up>, <F1>, <Ctrl-A>, <Up*3> or <Wait*500>"
    )]
    UnknownName(String),
    /// A `<` with no `>` after it.
    #[error("`<` is never closed; write <lt> for the character itself")]
    Unclosed,
    /// A character that code page 437 lacks.
    #[error("{0:?} is not in code page 437")]
    Untypable(char),
    /// More keys than a script can hold.
    #[error("more than {MAX_KEYS} keys")]
    TooMany,
}

impl FromStr for Keys {
    type Err = KeysError;

    fn from_str(script: &str) -> Result<Keys, KeysError> {
        let mut strokes = Vec::new();
        let script = script.replace("\r\n", "\r");
        let mut rest = script.chars();
        while let Some(character) = rest.next() {
            let (stroke, count) = if character == '<' {
                let (name, after) = rest.as_str().split_once('>').ok_or(KeysError::Unclosed)?;
                rest = after.chars();
                bracketed(name).ok_or_else(|| KeysError::UnknownName(name.to_owned()))?
            } else {
                let key = Key::from_char(character).ok_or(KeysError::Untypable(character))?;
                (Stroke::Key(key), 1)
            };
            if count > MAX_KEYS - strokes.len() {
                return Err(KeysError::TooMany);
            }
            strokes.extend(std::iter::repeat_n(stroke, count));
        }
        Ok(Keys(strokes))
    }
}

/// Reads what stands between `<` and `>`: a stroke, and how often it is repeated.
fn bracketed(text: &str) -> Option<(Stroke, usize)> {
    let (name, count) = match text.rsplit_once('*') {
        Some((name, count)) => (name, Some(count.parse::<u32>().ok()?)),
        None => (text, None),
    };
    if name.eq_ignore_ascii_case("wait") {
        let pause = Duration::from_millis(count.unwrap_or(1000).into());
        return Some((Stroke::Pause(pause), 1));
    }
    // No key has a longer name, and this bounds the recursion over modifiers.
    let key = Key::named(Some(name).filter(|name| name.len() <= 32)?)?;
    Some((Stroke::Key(key), count.unwrap_or(1) as usize))
}
