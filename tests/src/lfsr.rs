//! The world of 65,535 screens.

/// The state after `state`.
pub fn next(state: u16, tap: u8) -> u16 {
    let [low, high] = state.to_le_bytes();
    let feedback = if high >= 0x80 { tap } else { 0 };
    u16::from_le_bytes([(low >> 1) ^ feedback, (high << 1) | (low & 1)])
}

/// A screen's four bands.
pub fn zones(state: u16) -> [u8; 4] {
    let [low, high] = state.to_le_bytes();
    [low & 63, ((high >> 2 & 7) << 3) | (low >> 2 & 7), ((high & 7) << 3) | (low >> 5), high >> 2]
}
