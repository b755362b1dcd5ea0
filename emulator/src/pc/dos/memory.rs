//! The memory arena: a chain of blocks in the guest's memory, each behind a 16-byte header.

use super::DosError;
use super::name::Name;
use super::process::{ENVIRONMENT_SEGMENT, PSP_SEGMENT};
use crate::cpu::Reg8::AL;
use crate::cpu::Reg16::{BX, ES};
use crate::cpu::{Address, Cpu};
use crate::pc::service::{Call, Outcome};

/// The segment at which the 640 KB end.
pub const END_OF_MEMORY: u16 = 0xA000;
pub const FIRST_HEADER: u16 = ENVIRONMENT_SEGMENT - 1;
const FREE: u16 = 0;
const FIRST_FIT: u16 = 0;
const BEST_FIT: u16 = 1;
const LAST_FIT: u16 = 2;

/// Sizes are in paragraphs, and leave the header out.
#[derive(Clone, Copy)]
struct Block {
    header: u16,
    owner: u16,
    size: u16,
    is_last: bool,
}

impl Block {
    fn read(cpu: &Cpu, header: u16) -> Result<Block, DosError> {
        let at = Address::new(header, 0);
        let (signature, owner, size) =
            (cpu.read_byte(at), cpu.read_word(at.add(1)), cpu.read_word(at.add(3)));
        // A block that wrapped round memory could make the chain a ring.
        if !b"MZ".contains(&signature) || size >= u16::MAX - header {
            return Err(DosError::ArenaDestroyed);
        }
        Ok(Block { header, owner, size, is_last: signature == b'Z' })
    }

    fn write(self, cpu: &mut Cpu) {
        let at = Address::new(self.header, 0);
        cpu.write_byte(at, if self.is_last { b'Z' } else { b'M' });
        cpu.write_word(at.add(1), self.owner);
        cpu.write_word(at.add(3), self.size);
    }

    fn next(self, cpu: &Cpu) -> Result<Option<Block>, DosError> {
        (!self.is_last).then(|| Block::read(cpu, self.header + 1 + self.size)).transpose()
    }

    /// Takes in the free blocks that follow.
    fn grow(&mut self, cpu: &mut Cpu) -> Result<(), DosError> {
        while let Some(next) = self.next(cpu)?.filter(|next| next.owner == FREE) {
            (self.size, self.is_last) = (self.size + 1 + next.size, next.is_last);
            self.write(cpu);
        }
        Ok(())
    }

    /// Cuts the block down to a size, and gives the free block that is left over, if any.
    fn split(mut self, cpu: &mut Cpu, size: u16) -> Option<Block> {
        let rest = (size < self.size).then(|| Block {
            header: self.header + 1 + size,
            owner: FREE,
            size: self.size - size - 1,
            ..self
        });
        if let Some(rest) = rest {
            rest.write(cpu);
            (self.size, self.is_last) = (size, false);
        }
        self.write(cpu);
        rest
    }
}

/// Gives all of memory to the program: a block for its environment, and one for the rest.
pub fn reset(cpu: &mut Cpu, name: Name) {
    for header in [FIRST_HEADER, PSP_SEGMENT - 1] {
        cpu.write_bytes(Address::new(header, 0), &[0; 16]);
    }
    let (owner, header) = (PSP_SEGMENT, PSP_SEGMENT - 1);
    Block { header: FIRST_HEADER, owner, size: header - ENVIRONMENT_SEGMENT, is_last: false }
        .write(cpu);
    Block { header, owner, size: END_OF_MEMORY - PSP_SEGMENT, is_last: true }.write(cpu);
    cpu.write_bytes(Address::new(header, 8), name.stem());
}

impl Call<'_> {
    /// Function 48h.
    pub(super) fn allocate(&mut self) -> Outcome {
        let segment = self.allocate_block(self.word(BX)?)?;
        self.reply(segment)
    }

    /// Gives a new block's segment. On failure, BX is the size of the largest one to be had.
    pub(super) fn allocate_block(&mut self, size: u16) -> Outcome<u16> {
        let free = self.free_blocks()?;
        let mut fitting = free.iter().filter(|block| block.size >= size);
        let strategy = self.dos.allocation_strategy & 0x3F;
        let chosen = match strategy {
            FIRST_FIT => fitting.next(),
            BEST_FIT => fitting.min_by_key(|block| block.size),
            _ => fitting.next_back(),
        };
        let Some(mut block) = chosen.copied() else {
            self.cpu.set_word(BX, free.iter().map(|block| block.size).max().unwrap_or(0));
            return Err(DosError::OutOfMemory.into());
        };
        if strategy >= LAST_FIT && block.size > size {
            block = block.split(self.cpu, block.size - size - 1).unwrap_or(block);
        }
        Block { owner: self.dos.psp, ..block }.split(self.cpu, size);
        Ok(block.header + 1)
    }

    /// The free blocks, with neighbours merged.
    fn free_blocks(&mut self) -> Result<Vec<Block>, DosError> {
        let mut free = Vec::new();
        let mut next = Some(Block::read(self.cpu, FIRST_HEADER)?);
        while let Some(mut block) = next {
            if block.owner == FREE {
                block.grow(self.cpu)?;
                free.push(block);
            }
            self.hardware.clock.charge(8);
            next = block.next(self.cpu)?;
        }
        Ok(free)
    }

    /// The header of the block at ES.
    fn given_header(&self) -> Outcome<u16> {
        Ok(self.word(ES)?.wrapping_sub(1))
    }

    /// Function 49h.
    pub(super) fn free(&mut self) -> Outcome {
        let block = Block::read(self.cpu, self.given_header()?).or(Err(DosError::InvalidBlock))?;
        Block { owner: FREE, ..block }.write(self.cpu);
        Ok(())
    }

    /// Function 4Ah. As in MS-DOS, a block that cannot grow enough grows as far as it can.
    pub(super) fn resize(&mut self) -> Outcome {
        let (mut block, size) = (Block::read(self.cpu, self.given_header()?)?, self.word(BX)?);
        block.grow(self.cpu)?;
        if size > block.size {
            self.cpu.set_word(BX, block.size);
            return Err(DosError::OutOfMemory.into());
        }
        Block { owner: self.dos.psp, ..block }.split(self.cpu, size);
        self.reply(block.header + 1)
    }

    /// Function 58h. There is no upper memory to link in.
    pub(super) fn allocation_strategy(&mut self) -> Outcome {
        match self.byte(AL)? {
            0 => return self.reply(self.dos.allocation_strategy),
            1 if self.word(BX)? & 0x3F <= LAST_FIT => {
                self.dos.allocation_strategy = self.word(BX)?
            }
            2 => self.cpu.set_byte(AL, 0),
            _ => return Err(DosError::InvalidFunction.into()),
        }
        Ok(())
    }
}
