//! The guest's time, which follows from the instruction count.
//!
//! Its unit is the beat: 16 cycles at 4.77 MHz, about what an 8088 takes for an instruction.

use std::time::Duration;

/// The timer chip counts four times in a beat.
pub const TIMER_COUNTS_PER_BEAT: u64 = 4;
const BEATS_PER_SECOND: u64 = 1_193_182 / TIMER_COUNTS_PER_BEAT;

/// A span of time in beats.
pub const fn beats(time: Duration) -> u64 {
    (time.as_micros() * BEATS_PER_SECOND as u128 / 1_000_000) as u64
}

/// Turns the processor's instruction count, `executed` below, into time and into steps.
#[derive(Clone, Default)]
pub struct Clock {
    /// Instructions that stand for the work of services.
    charged: u64,
    /// Beats skipped while the guest waited.
    pub waited: u64,
    /// A beat holds 2 to the power of this many instructions.
    turbo: u32,
    /// The work and the time at which `turbo` was last set.
    base_work: u64,
    base_time: u64,
}

impl Clock {
    pub fn now(&self, executed: u64) -> u64 {
        self.base_time + (self.work_since_base(executed) >> self.turbo)
    }

    pub fn elapsed(&self, executed: u64) -> Duration {
        Duration::from_secs_f64(self.now(executed) as f64 / BEATS_PER_SECOND as f64)
    }

    /// What counts toward a step limit.
    pub fn steps(&self, executed: u64) -> u64 {
        executed + self.charged + self.waited
    }

    /// How many instructions fill a span of time.
    pub fn instructions_in(&self, beats: u64) -> u64 {
        beats.saturating_mul(1 << self.turbo)
    }

    pub fn charge(&mut self, instructions: u64) {
        self.charged += instructions;
    }

    pub fn wait(&mut self, beats: u64) {
        self.waited += beats;
        self.base_time += beats;
    }

    pub fn set_turbo(&mut self, turbo: u32, executed: u64) {
        self.base_time = self.now(executed);
        self.base_work = executed + self.charged;
        self.turbo = turbo;
    }

    fn work_since_base(&self, executed: u64) -> u64 {
        (executed + self.charged).saturating_sub(self.base_work)
    }
}
