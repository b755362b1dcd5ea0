//! A row of the encoding table, and finding it by name.

use super::dialect::{Dialects, EVERY};
use super::form::{Form, Slot};
use super::table::TABLE;

/// A row of the table.
#[derive(Debug)]
pub struct Mnemonic {
    /// Its spellings, separated by spaces. DEBUG's `u` shows the first.
    pub(super) names: &'static str,
    /// What sets it apart from the others that share its forms: see [`Form::opcode_for`].
    pub(super) code: u8,
    /// The first that fits the operands is used.
    pub(super) forms: &'static [Form],
    /// The real DEBUGs that take its first spelling.
    pub(super) known_to: Dialects,
    is_jump: bool,
    is_prefix: bool,
}

pub const fn row(names: &'static str, code: u8, forms: &'static [Form]) -> Mnemonic {
    let is_jump = matches!(forms[0].slots, [Slot::Short | Slot::ShortIfItReaches | Slot::Near]);
    let is_plain = forms[0].slots.is_empty() && forms[0].second.is_none();
    let is_prefix = is_plain && matches!(code, 0x26 | 0x2E | 0x36 | 0x3E | 0xF0 | 0xF2 | 0xF3);
    Mnemonic { names, code, forms, known_to: EVERY, is_jump, is_prefix }
}

/// Adds a letter or a digit, whatever its case, to a number that holds up to eight.
const fn push(packed: u64, letter: u8) -> u64 {
    packed << 8 | (letter | 0x20) as u64
}

const SLOTS: usize = 1024;

const fn first_slot(packed: u64) -> usize {
    (packed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - SLOTS.ilog2())) as usize
}

/// A hash table from packed names to rows, made by the compiler so that starting costs nothing.
static BY_NAME: ([u64; SLOTS], [u16; SLOTS]) = {
    let (mut names, mut rows, mut row) = ([0; SLOTS], [0; SLOTS], 0);
    while row < TABLE.len() {
        let (mut rest, mut packed) = (TABLE[row].names.as_bytes(), 0);
        while let [letter, after @ ..] = rest {
            (rest, packed) = (after, push(packed, *letter));
            if let [] | [b' ', ..] = rest {
                let mut slot = first_slot(packed);
                while names[slot] != 0 {
                    slot = (slot + 1) % SLOTS;
                }
                (names[slot], rows[slot]) = (packed, row as u16);
                (rest, packed) = (rest.trim_ascii_start(), 0);
            }
        }
        row += 1;
    }
    (names, rows)
};

impl Mnemonic {
    pub(super) const fn known_to(self, known_to: Dialects) -> Mnemonic {
        Mnemonic { known_to, ..self }
    }

    pub fn find(word: &str) -> Option<&'static Mnemonic> {
        Mnemonic::spelt(word.bytes()).map(|(found, _)| found)
    }

    /// The mnemonic that `letters` spell, and how many they are.
    #[inline(always)]
    pub fn spelt(letters: impl Iterator<Item = u8>) -> Option<(&'static Mnemonic, usize)> {
        let (packed, len) =
            letters.fold((0, 0), |(packed, len), letter| (push(packed, letter), len + 1));
        let ((names, rows), mut slot) = (&BY_NAME, first_slot(packed));
        while names[slot] != packed && names[slot] != 0 {
            slot = (slot + 1) % SLOTS;
        }
        (names[slot] != 0 && len <= 8).then(|| (&TABLE[usize::from(rows[slot])], len))
    }

    pub fn all_names() -> impl Iterator<Item = &'static str> {
        TABLE.iter().flat_map(|row| row.names.split(' '))
    }

    pub fn name(&self) -> &'static str {
        self.names.split(' ').next().unwrap_or_default()
    }

    /// The byte, if this is LOCK, a REP or a segment override.
    pub fn prefix(&self) -> Option<u8> {
        self.is_prefix.then_some(self.code)
    }

    pub fn is_jump(&self) -> bool {
        self.is_jump
    }

    pub fn needs_operands(&self) -> bool {
        self.forms.iter().all(|form| !form.slots.is_empty())
    }
}
