//! The keyboard, and the typist who works through a script of keys.
//!
//! A scripted key is held back until the program is ready for it, so that a program that first
//! empties its input, as many do, loses none.

use std::collections::VecDeque;
use std::time::Duration;

use super::clock::beats;
use crate::pc::keys::{Key, MODIFIER_KEYS};
use crate::pc::script::{Keys, Stroke};

/// The bit of a scan code that says that the key was let go.
pub const RELEASED: u8 = 0x80;

const HOLD: u64 = beats(Duration::from_millis(80));
const GAP: u64 = beats(Duration::from_millis(70));
/// The least time for which a code stays at port 60h.
const SETTLE: u64 = beats(Duration::from_millis(1));
/// A program that shows no interest may still be watching the BIOS's buffer.
const PATIENCE: u64 = beats(Duration::from_secs(10));

/// A code at port 60h, with what the BIOS makes of it.
#[derive(Clone, Copy, Default)]
pub struct Signal {
    pub scan: u8,
    pub bios_code: Option<u16>,
}

#[derive(Clone, Copy)]
enum Event {
    /// The start of a scripted key, which waits until the program is ready.
    Ready,
    Pause(u64),
    Send {
        signal: Signal,
        delay: u64,
    },
}

/// How the program stands toward the keyboard.
#[derive(Clone, Copy)]
pub struct Demand {
    /// It is inside a call that waits for a key.
    pub blocked: bool,
    /// It handles the keyboard's interrupt itself.
    pub hooked: bool,
    /// The BIOS's buffer holds no key.
    pub drained: bool,
}

#[derive(Clone, Default)]
pub struct Keyboard {
    events: VecDeque<Event>,
    last_event: u64,
    signal: Signal,
    is_unread: bool,
    /// Calls that found no key since the last one was typed.
    empty_polls: u32,
    port_was_read: bool,
    was_polled: bool,
    pub was_scripted: bool,
    /// Someone may still press keys, so a wait for one is no fault.
    pub attended: bool,
}

impl Keyboard {
    pub fn script(&mut self, keys: &Keys) {
        self.was_scripted = true;
        for stroke in &keys.0 {
            match *stroke {
                Stroke::Pause(time) => self.events.push_back(Event::Pause(beats(time))),
                Stroke::Key(key) => {
                    self.events.push_back(Event::Ready);
                    self.strike(key);
                }
            }
        }
    }

    /// Types a key as soon as it can. A terminal reports no releases, so the key is held for a
    /// moment, or until the next one.
    pub fn press(&mut self, key: Key) {
        if let Some(Event::Send { signal, .. }) = self.events.back()
            && signal.scan == key.scan | RELEASED
        {
            self.events.pop_back();
        }
        for event in self.events.iter_mut().rev().take(1 + MODIFIER_KEYS.len()) {
            if let Event::Send { delay, .. } = event {
                *delay = SETTLE;
            }
        }
        self.strike(key);
    }

    fn strike(&mut self, key: Key) {
        let held = MODIFIER_KEYS.iter().filter(|(modifier, _)| key.modifiers.contains(*modifier));
        let mut send = |scan, bios_code, delay| {
            self.events.push_back(Event::Send { signal: Signal { scan, bios_code }, delay });
        };
        held.clone().for_each(|&(_, scan)| send(scan, None, SETTLE));
        send(key.scan, Some(key.bios_code()), SETTLE);
        send(key.scan | RELEASED, None, HOLD);
        held.for_each(|&(_, scan)| send(scan | RELEASED, None, SETTLE));
    }

    pub fn is_idle(&self) -> bool {
        self.events.is_empty()
    }

    pub fn was_used(&self) -> bool {
        self.port_was_read || self.was_polled
    }

    pub fn note_empty_poll(&mut self) {
        self.was_polled = true;
        self.empty_polls = self.empty_polls.saturating_add(1);
    }

    pub fn read_port(&mut self) -> u8 {
        self.port_was_read = true;
        self.take_signal().scan
    }

    /// Port 64h, whose bit 0 says that port 60h holds a code that has not been read.
    pub fn read_status(&mut self) -> u8 {
        self.port_was_read = true;
        0x14 | u8::from(self.is_unread)
    }

    pub fn take_signal(&mut self) -> Signal {
        self.is_unread = false;
        self.signal
    }

    /// When the next event is due, as things stand.
    pub fn due(&self, demand: Demand) -> Option<u64> {
        let delay = match *self.events.front()? {
            Event::Pause(delay) => delay,
            _ if demand.blocked => 0,
            Event::Send { signal, .. }
                if signal.bios_code.is_some()
                    && !demand.drained
                    && !demand.hooked
                    && !self.port_was_read =>
            {
                return None;
            }
            Event::Send { delay, .. } => delay,
            Event::Ready if demand.hooked || self.port_was_read => GAP,
            Event::Ready if !demand.drained => return None,
            // Emptying the buffer ends with one empty poll; a second shows a wish for a key.
            Event::Ready if self.empty_polls >= 2 => GAP,
            Event::Ready if !self.was_polled => PATIENCE,
            Event::Ready => return None,
        };
        Some(self.last_event + delay)
    }

    /// Carries out the next event, and says whether it put a new code at port 60h.
    pub fn advance(&mut self, now: u64) -> bool {
        self.last_event = now;
        let Some(Event::Send { signal, .. }) = self.events.pop_front() else {
            return false;
        };
        if signal.bios_code.is_some() {
            self.empty_polls = 0;
        }
        (self.signal, self.is_unread) = (signal, true);
        true
    }
}
