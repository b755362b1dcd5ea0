//! Finds a name, whatever its case.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::diagnostic::nearest;

/// Each distinct name, with the last symbol that has it.
#[derive(Debug, Default)]
pub struct Spellings {
    /// The names end to end, so that a new one needs no allocation.
    letters: String,
    names: Vec<Spelling>,
    table: HashTable<u32>,
}

#[derive(Debug)]
struct Spelling {
    hash: u32,
    text: Range<u32>,
    symbol: u32,
}

impl Spelling {
    fn within<'a>(&self, letters: &'a str) -> &'a str {
        &letters[self.text.start as usize..self.text.end as usize]
    }
}

fn hash(name: &str) -> u32 {
    const LOWER_CASE: u64 = u64::from_le_bytes([0x20; 8]);
    let (mut hasher, bytes) = (FixedState::default().build_hasher(), name.as_bytes());
    let mut add = |chunk: u64| hasher.write_u64(chunk | LOWER_CASE);
    match bytes.last_chunk() {
        Some(last) => bytes
            .as_chunks()
            .0
            .iter()
            .chain([last])
            .for_each(|chunk| add(u64::from_le_bytes(*chunk))),
        None => add(bytes.iter().fold(0, |chunk, byte| chunk << 8 | u64::from(*byte))),
    }
    hasher.finish() as u32
}

/// The table takes a tag from the top of a hash, and the place from the bottom.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Spellings {
    fn find(&self, name: &str, hash: u32) -> Option<usize> {
        let is_same = |index: &u32| {
            let known = self.names[*index as usize].within(&self.letters);
            known == name || known.eq_ignore_ascii_case(name)
        };
        self.table.find(widened(hash), is_same).map(|index| *index as usize)
    }

    pub fn get(&self, name: &str) -> Option<u32> {
        self.find(name, hash(name)).map(|index| self.names[index].symbol)
    }

    /// Returns the symbol that had `name` until now.
    pub fn insert(&mut self, name: &str, symbol: u32) -> Option<u32> {
        let hash = hash(name);
        if let Some(index) = self.find(name, hash) {
            return Some(std::mem::replace(&mut self.names[index].symbol, symbol));
        }
        let (start, index) = (self.letters.len(), self.names.len() as u32);
        self.letters.push_str(name);

        self.names.push(Spelling { hash, text: start as u32..self.letters.len() as u32, symbol });
        self.table
            .insert_unique(widened(hash), index, |index| widened(self.names[*index as usize].hash));
        None
    }

    /// The name that `word` is most likely a slip for, in capitals.
    pub fn nearest(&self, word: &str) -> Option<String> {
        let capitals = self.letters.to_ascii_uppercase();
        nearest(word, self.names.iter().map(|name| name.within(&capitals))).map(str::to_owned)
    }
}
