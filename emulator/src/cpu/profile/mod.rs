//! Where the time goes: counts and estimated cycles for each instruction.

mod clocks;
mod timing;

use rustc_hash::FxHashMap;
pub(super) use timing::Timing;

use super::{Address, Cpu};

/// What one instruction has cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    /// Where it is. Code that runs under several segments is counted under one of them.
    pub at: Address,
    /// How often it ran. Each repetition of a REP counts.
    pub count: u64,
    /// The estimated 8088 cycles of all those runs.
    pub cycles: u64,
}

#[derive(Default)]
pub(super) struct Profile {
    tallies: Vec<Tally>,
    places: FxHashMap<u32, u32>,
}

impl Profile {
    pub fn place_of(&mut self, at: Address) -> u32 {
        *self.places.entry(at.linear()).or_insert_with(|| {
            self.tallies.push(Tally { at, count: 0, cycles: 0 });
            self.tallies.len() as u32 - 1
        })
    }

    #[inline(always)]
    pub fn add(&mut self, place: u32, count: u16, cycles: u32) {
        if let Some(tally) = self.tallies.get_mut(place as usize) {
            tally.count += u64::from(count);
            tally.cycles += u64::from(cycles);
        }
    }
}

impl Cpu {
    /// Starts a new profile.
    pub fn enable_profile(&mut self) {
        self.observer_mut().profile = Some(Profile::default());
    }

    /// Each instruction that has run since [`enable_profile`](Self::enable_profile), by linear address.
    pub fn profile(&self) -> Vec<Tally> {
        let tallies = self.observer.profile.iter().flat_map(|profile| &profile.tallies);
        let mut tallies: Vec<_> = tallies.filter(|tally| tally.count > 0).copied().collect();
        tallies.sort_by_key(|tally| tally.at.linear());
        tallies
    }

    /// The estimated 8088 cycles of all that has run with the profiler or the checker on.
    /// Services take none.
    pub fn cycles(&self) -> u64 {
        self.observer.cycles
    }

    /// What the cycle model gives for the next step on an 8086 whose prefetch queue is full, which
    /// is the form in which it can be compared with recordings of that chip.
    pub fn next_cycles_on_8086(&self) -> Option<u32> {
        timing::next_on_8086(&self.chip)
    }
}
