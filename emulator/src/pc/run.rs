//! The main loop: the processor runs until the next timer or keyboard event, or calls a service.

use std::time::Duration;

use super::bios;
use super::hardware::clock::beats;
use super::hardware::keyboard::Demand;
use super::hardware::pic::{KEYBOARD_IRQ, TIMER_IRQ};
use super::host::Host;
use super::machine::Pc;
use super::rom;
use super::service::{Call, Detour, Wait};
use super::stop::{Cause, Fault, Stop};
use crate::cpu::{Exit, Flags};

const NEVER: u64 = u64::MAX;
/// The steps that any service counts for, besides its own work.
const SERVICE_STEPS: u64 = 8;
/// How soon, in beats, a change to the timer or the interrupt controller takes effect for a
/// program that handles their interrupts.
const HOOKED_LATENCY: u64 = 256;
/// The longest stretch, in instructions, between looks at whether a held interrupt can be taken.
const HELD_LATENCY: u64 = 4093;
/// The most steps that [`Pc::step`] spends on a service.
const STEP_BUDGET: u64 = 100_000_000;

/// `Ok` to go on.
type Progress = Result<(), Stop>;

/// Where a run must end.
#[derive(Clone, Copy)]
struct Deadline {
    steps: u64,
    time: u64,
}

impl Pc {
    /// Runs for at most `steps` steps, as [`Pc::steps`] counts them. Only the work of one last
    /// service can go beyond that.
    pub fn run(&mut self, host: &mut dyn Host, steps: u64) -> Stop {
        let steps = self.steps().saturating_add(steps);
        self.run_until(host, Deadline { steps, time: NEVER })
    }

    /// As [`Pc::run`], but also for at most `time` by the machine's clock.
    pub fn run_for(&mut self, host: &mut dyn Host, steps: u64, time: Duration) -> Stop {
        let steps = self.steps().saturating_add(steps);
        self.run_until(host, Deadline { steps, time: self.now().saturating_add(beats(time)) })
    }

    /// Executes one instruction and the service that it calls, if any. `None` if all went well.
    pub fn step(&mut self, host: &mut dyn Host) -> Option<Stop> {
        self.try_step(host).err()
    }

    fn try_step(&mut self, host: &mut dyn Host) -> Progress {
        let deadline = Deadline { steps: self.steps() + STEP_BUDGET, time: NEVER };
        loop {
            if self.waiting.is_some() {
                self.raise_interrupts();
                self.take_interrupt();
                self.wait(deadline)?;
            } else {
                let exit = self.cpu.step(&mut self.hardware);
                self.handle(exit, host)?;
            }
            if self.waiting.is_none() && !rom::extent().contains(&self.cpu.position().linear()) {
                return Ok(());
            }
            self.check(deadline)?;
        }
    }

    fn run_until(&mut self, host: &mut dyn Host, deadline: Deadline) -> Stop {
        loop {
            if let Err(stop) = self.advance(host, deadline) {
                return stop;
            }
        }
    }

    fn advance(&mut self, host: &mut dyn Host, deadline: Deadline) -> Progress {
        self.check(deadline)?;
        self.raise_interrupts();
        self.take_interrupt();
        if self.waiting.is_some() {
            return self.wait(deadline);
        }
        let until = self.cpu.steps().saturating_add(self.stretch(deadline));
        let exit = self.cpu.run(&mut self.hardware, until);
        self.handle(exit, host)
    }

    fn now(&self) -> u64 {
        self.hardware.clock.now(self.cpu.steps())
    }

    fn check(&self, deadline: Deadline) -> Progress {
        if self.steps() < deadline.steps && self.now() < deadline.time {
            Ok(())
        } else {
            Err(Stop::Limit)
        }
    }

    /// When the keyboard next has something to do.
    fn key_due(&self) -> u64 {
        if self.hardware.keyboard.is_idle() {
            return NEVER;
        }
        let blocked = self.waiting == Some(Wait::Key);
        if blocked && self.hardware.pic.is_requested(KEYBOARD_IRQ) {
            return NEVER;
        }
        let hooked = rom::is_hooked(&self.cpu, 0x09);
        let demand = Demand { blocked, hooked, drained: bios::has_no_key(&self.cpu) };
        self.hardware.keyboard.due(demand).unwrap_or(NEVER)
    }

    fn raise_interrupts(&mut self) {
        let now = self.now();
        if self.hardware.pit.0[0].pulsed(now) {
            self.hardware.touched = true;
            self.hardware.pic.request(TIMER_IRQ);
        }
        if self.key_due() <= now {
            self.hardware.touched = true;
            if self.hardware.keyboard.advance(now) {
                self.hardware.pic.request(KEYBOARD_IRQ);
            }
        }
    }

    fn take_interrupt(&mut self) {
        let Some(irq) = self.hardware.pic.pending() else {
            return self.held_since = None;
        };
        // The shadow of an STI ends with the instruction that begins a wait.
        let enabled = self.cpu.accepts_interrupts()
            || self.waiting.is_some() && self.cpu.flags().contains(Flags::IF);
        if !enabled || !self.hardware.pic.passes(irq) {
            self.held_since.get_or_insert(self.cpu.steps());
            return;
        }
        (self.waiting, self.held_since) = (None, None);
        let vector = self.hardware.pic.acknowledge(irq);
        if !bios::handle_unhooked(&mut self.cpu, &mut self.hardware, vector) {
            self.cpu.interrupt(vector);
        }
    }

    /// How many instructions can run before anything else needs attention.
    fn stretch(&self, deadline: Deadline) -> u64 {
        let next = self.hardware.pit.0[0].next_pulse().min(self.key_due()).min(deadline.time);
        let mut beats = next.saturating_sub(self.now());
        if beats > HOOKED_LATENCY && (next == NEVER || rom::is_hooked(&self.cpu, 0x08)) {
            beats = HOOKED_LATENCY;
        }
        // Looking ever less often is prompt after a short CLI, and cheap during a long one.
        let held = self
            .held_since
            .map_or(NEVER, |since| (self.cpu.steps().saturating_sub(since) / 8).min(HELD_LATENCY));
        let steps_left = deadline.steps - self.steps();
        self.hardware.clock.instructions_in(beats).min(held).min(steps_left).max(1)
    }

    /// Skips time up to the next thing that could end the guest's wait.
    fn wait(&mut self, deadline: Deadline) -> Progress {
        let Some(wait) = self.waiting else { return Ok(()) };
        let (pic, keyboard) = (&self.hardware.pic, &self.hardware.keyboard);
        let tick = if pic.passes(TIMER_IRQ) { self.hardware.pit.0[0].next_pulse() } else { NEVER };
        let key_can_come = pic.passes(KEYBOARD_IRQ)
            && (keyboard.attended || !keyboard.is_idle() || pic.is_requested(KEYBOARD_IRQ));
        let end = match wait {
            Wait::Key if !key_can_come => {
                self.waiting = None;
                return Err(self.service_fault(Cause::NoKey));
            }
            Wait::Interrupt(at)
                if !self.cpu.flags().contains(Flags::IF) || tick == NEVER && !key_can_come =>
            {
                self.waiting = None;
                self.cpu.jump(at);
                return Err(Stop::Fault(Fault { at, cause: Cause::Halted }));
            }
            Wait::Until(end) => end,
            _ => NEVER,
        };
        let now = self.now();
        if end <= now {
            self.waiting = None;
        }
        let next =
            end.min(tick).min(self.key_due()).min(deadline.time).min(now + u64::from(u32::MAX));
        let steps_left = deadline.steps.saturating_sub(self.steps());
        self.hardware.clock.wait(next.saturating_sub(now).max(1).min(steps_left));
        Ok(())
    }

    fn handle(&mut self, exit: Exit, host: &mut dyn Host) -> Progress {
        let at = self.cpu.position();
        if let Some(feature) = self.hardware.lacking.take() {
            return Err(Stop::Fault(Fault { at, cause: Cause::Lacking(feature.to_owned()) }));
        }
        match exit {
            Exit::Budget => Ok(()),
            Exit::Halt => {
                self.hardware.touched = true;
                self.waiting = Some(Wait::Interrupt(at.add(0xFFFF)));
                Ok(())
            }
            Exit::Service { linear } => self.serve(rom::service_at(linear), host),
            Exit::Breakpoint => Err(Stop::Breakpoint),
            Exit::Unsupported(what) => {
                Err(Stop::Fault(Fault { at, cause: Cause::Instruction(what) }))
            }
            Exit::Finding(finding) => Err(Stop::Finding(finding)),
        }
    }

    fn serve(&mut self, service: u16, host: &mut dyn Host) -> Progress {
        self.hardware.touched = true;
        self.hardware.clock.charge(SERVICE_STEPS);
        let Pc { cpu, hardware, bios, dos, .. } = self;
        let mut call = Call { cpu, hardware, bios, dos, host };
        match call.perform(service) {
            Ok(()) => self.cpu.return_from_interrupt(),
            Err(Detour::Error(error)) => {
                call.fail(error);
                self.cpu.return_from_interrupt();
            }
            Err(Detour::Jumped) => {}
            Err(Detour::Wait(wait)) => {
                self.cpu.set_flags(self.cpu.flags() | Flags::IF);
                self.waiting = Some(wait);
            }
            Err(Detour::Fault(cause)) => return Err(self.service_fault(cause)),
            Err(Detour::Stop(stop @ Stop::Int3(_))) => {
                self.cpu.return_from_interrupt();
                return Err(stop);
            }
            Err(Detour::Stop(stop)) => {
                self.back_out();
                return Err(stop);
            }
        }
        Ok(())
    }
}
