//! The bytes of one instruction, without an allocation.

/// At most four prefixes, an override and six bytes more. Aligned, so that it is copied in words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(4))]
pub struct Code {
    bytes: [u8; 11],
    len: u8,
}

impl std::ops::Deref for Code {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len.into()]
    }
}

/// A few bytes, gathered in a register: stored one by one, they would be slow to load together.
#[derive(Clone, Copy, Default)]
pub(super) struct Packed {
    bits: u64,
    pub len: u8,
}

impl Packed {
    pub fn push(&mut self, byte: u8) {
        self.extend(byte.into(), 1);
    }

    /// Appends the `len` low bytes of `word`.
    pub fn extend(&mut self, word: u16, len: u8) {
        self.bits |= (u64::from(word) & ((1 << (8 * len)) - 1)) << (8 * self.len);
        self.len += len;
    }

    /// Swaps the two words that it holds.
    pub fn swap_words(&mut self) {
        self.bits = (self.bits as u32).rotate_left(16).into();
    }

    pub fn followed_by(self, tail: Packed) -> Code {
        let bits = u128::from(self.bits) | u128::from(tail.bits) << (8 * self.len);
        let [bytes @ .., _, _, _, _, _] = bits.to_le_bytes();
        Code { bytes, len: self.len + tail.len }
    }
}
