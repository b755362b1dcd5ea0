//! What the tests share.

use spellcom_emulator::cpu::Ports;

/// Ports with nothing behind them.
pub struct OpenBus;

impl Ports for OpenBus {
    fn read(&mut self, _: u16, _: u64) -> u8 {
        0xFF
    }

    fn write(&mut self, _: u16, _: u8, _: u64) {}
}
