//! The bytes of the lines that were read lately, by their text. Most lines of a listing are
//! repeats, such as `PUSH AX`, and need be neither parsed nor encoded again.

use crate::isa::Code;

/// Up to 15 bytes of text, and their number.
pub type Key = u128;

/// Holds for one file, as each has its dialect. A new line takes the place of an older one.
pub struct Recent {
    slots: Vec<(Key, Code)>,
}

/// More would no longer fit in the processor's nearest caches.
const MOST_SLOTS: usize = 2048;
const BYTES_PER_SLOT: usize = 128;

impl Recent {
    pub fn for_file(len: usize) -> Recent {
        let slots = (len / BYTES_PER_SLOT).next_power_of_two().min(MOST_SLOTS);
        Recent { slots: vec![Default::default(); slots] }
    }

    /// The key of the first `len` bytes of `text`, if they are few enough.
    #[inline]
    pub fn key(text: &[u8], len: usize) -> Option<Key> {
        let window = text.first_chunk().filter(|window: &&[u8; 16]| len < window.len())?;
        Some((Key::from_le_bytes(*window) & !(Key::MAX << (8 * len))) << 8 | len as Key)
    }

    fn slot(&self, key: Key) -> usize {
        let mixed = (key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed >> (u64::BITS - MOST_SLOTS.ilog2())) as usize & (self.slots.len() - 1)
    }

    pub fn get(&self, key: Key) -> Option<Code> {
        let (known, code) = self.slots[self.slot(key)];
        (known == key).then_some(code)
    }

    pub fn insert(&mut self, key: Key, code: Code) {
        let slot = self.slot(key);
        self.slots[slot] = (key, code);
    }
}
