//! Segmented addresses.

use std::fmt;

/// How many bytes the 20 address lines reach.
pub const MEMORY_SIZE: usize = 1 << 20;

/// A segment and an offset. It displays as `1234:5678`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    /// The paragraph at which the segment starts.
    pub segment: u16,
    /// The distance from there, in bytes.
    pub offset: u16,
}

impl Address {
    /// The address `segment:offset`.
    #[inline]
    pub const fn new(segment: u16, offset: u16) -> Self {
        Self { segment, offset }
    }

    /// The place in memory, which wraps at 1 MiB.
    #[inline]
    pub const fn linear(self) -> u32 {
        (self.segment as u32 * 16 + self.offset as u32) % MEMORY_SIZE as u32
    }

    /// The address `distance` bytes on. The offset wraps inside the segment.
    #[inline]
    #[must_use]
    pub const fn add(self, distance: u16) -> Self {
        Self::new(self.segment, self.offset.wrapping_add(distance))
    }

    /// The addresses of `len` bytes from here on.
    #[inline]
    pub(super) fn span(self, len: usize) -> impl Iterator<Item = Self> {
        (0..len).map(move |distance| self.add(distance as u16))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04X}:{:04X}", self.segment, self.offset)
    }
}
