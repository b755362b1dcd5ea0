//! Where a call's buffers go.

/// The free part of the program's segment. Buffers go high in it, clear of the program's own
/// scratch memory, with an eighth above them for the stack.
pub(crate) struct Room {
    floor: usize,
    ceiling: usize,
    next: usize,
    /// The bytes on each side of a buffer that must not be touched.
    pub guard: usize,
}

impl Room {
    pub fn above(floor: usize) -> Room {
        let free = 0x10000 - floor;
        let ceiling = floor + free * 7 / 8;
        Room { floor, ceiling, next: ceiling, guard: (free / 64).min(0x180) }
    }

    pub fn free(&mut self) {
        self.next = self.ceiling;
    }

    pub fn take(&mut self, len: usize) -> Option<u16> {
        self.next =
            self.next.checked_sub(len + 2 * self.guard).filter(|start| *start >= self.floor)?;
        Some((self.next + self.guard) as u16)
    }
}
