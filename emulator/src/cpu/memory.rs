//! The megabyte of memory, and the marks on bytes whose writing needs attention.
//!
//! A write to an unmarked byte is a plain store. Every other write goes through
//! [`Memory::write_byte`], so nothing changes ROM, translated code or a snapshot unnoticed.

use std::ops::Range;

use super::address::{Address, MEMORY_SIZE};
use super::width::Width;

/// Why a byte is watched.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    /// Some translated block depends on its value.
    Code = 1,
    /// The guest cannot write it.
    Rom = 2,
}

/// Where the marks start. The gap keeps a byte and its mark from sharing their low address bits,
/// which the host would take for a dependency.
const MARKS: usize = MEMORY_SIZE + 0x880;

/// A zeroed array that costs nothing until it is touched.
pub(super) fn zeroed<T: Clone + Default, const N: usize>() -> Box<[T; N]> {
    let boxed = vec![T::default(); N].try_into().ok();
    boxed.expect("the vector has the length of the array")
}

pub(super) struct Memory {
    /// The bytes, then their marks: one pointer reaches both.
    cells: Box<[u8; MARKS + MEMORY_SIZE]>,
    /// Bytes marked as code that have changed since the cache last looked.
    pub rewritten: Vec<u32>,
}

impl Memory {
    pub fn new() -> Self {
        Self { cells: zeroed(), rewritten: Vec::new() }
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.cells[..MEMORY_SIZE]
    }

    #[inline(always)]
    pub fn read<W: Width>(&self, at: Address) -> W {
        let byte = |at: Address| self.cells[at.linear() as usize];
        W::truncate(match contiguous(at, W::BYTES) {
            _ if !W::WIDE => byte(at).into(),
            Some(Range { start, .. }) => word_at(&self.cells[start..]).into(),
            None => {
                std::hint::cold_path();
                u16::from_le_bytes([byte(at), byte(at.add(1))]).into()
            }
        })
    }

    /// Writes, unless the place wraps or is marked. Says whether it did.
    #[inline(always)]
    pub fn try_write<W: Width>(&mut self, at: Address, value: W) -> bool {
        let Some(place) = contiguous(at, W::BYTES) else {
            return false;
        };
        let marks = &self.cells[MARKS + place.start..];
        let unmarked = if W::WIDE { word_at(marks) == 0 } else { marks[0] == 0 };
        if unmarked {
            self.cells[place].copy_from_slice(&value.word().to_le_bytes()[..W::BYTES]);
        }
        unmarked
    }

    /// A write by the guest.
    pub fn write_byte(&mut self, linear: u32, value: u8) {
        if !self.is_rom(linear) {
            self.load_byte(linear, value);
        }
    }

    /// A write by the host, which may also fill ROM.
    pub fn load(&mut self, at: Address, bytes: &[u8]) {
        match contiguous(at, bytes.len()) {
            Some(place) if !self.any_marked(place.clone(), Mark::Code as u8) => {
                self.cells[place].copy_from_slice(bytes)
            }
            _ => at
                .span(bytes.len())
                .zip(bytes)
                .for_each(|(at, &byte)| self.load_byte(at.linear(), byte)),
        }
    }

    pub fn load_byte(&mut self, linear: u32, value: u8) {
        let old = std::mem::replace(&mut self.cells[linear as usize], value);
        if old != value && self.is_marked(linear, Mark::Code) {
            self.unmark(linear..linear + 1, Mark::Code);
            self.rewritten.push(linear);
        }
    }

    pub fn mark(&mut self, linear: Range<u32>, mark: Mark) {
        self.marks(linear).iter_mut().for_each(|marks| *marks |= mark as u8);
    }

    pub fn unmark(&mut self, linear: Range<u32>, mark: Mark) {
        self.marks(linear).iter_mut().for_each(|marks| *marks &= !(mark as u8));
    }

    pub fn is_rom(&self, linear: u32) -> bool {
        self.is_marked(linear, Mark::Rom)
    }

    fn any_marked(&self, place: Range<usize>, marks: u8) -> bool {
        self.cells[MARKS..][place].iter().fold(0, |all, marks| all | marks) & marks != 0
    }

    fn is_marked(&self, linear: u32, mark: Mark) -> bool {
        self.cells[MARKS + linear as usize] & mark as u8 != 0
    }

    fn marks(&mut self, linear: Range<u32>) -> &mut [u8] {
        &mut self.cells[MARKS..][clamp(linear)]
    }
}

/// The part of a linear range that lies in memory.
pub(super) fn clamp(linear: Range<u32>) -> Range<usize> {
    let end = MEMORY_SIZE.min(linear.end as usize);
    end.min(linear.start as usize)..end
}

/// Where `len` bytes lie, unless they wrap around their segment or the end of memory.
#[inline(always)]
pub(super) fn contiguous(at: Address, len: usize) -> Option<Range<usize>> {
    let start = at.linear() as usize;
    (usize::from(at.offset) + len <= 0x10000 && start + len <= MEMORY_SIZE)
        .then_some(start..start + len)
}

#[inline(always)]
fn word_at(bytes: &[u8]) -> u16 {
    u16::from_le_bytes([bytes[0], bytes[1]])
}
