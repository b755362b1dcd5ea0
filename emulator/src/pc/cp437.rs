//! Code page 437 as the screen shows it, with pictures in place of the control characters.

use yore::code_pages::{CP437, CP437G};

/// The symbol that a byte shows on the screen. It is never a control character.
pub fn symbol(byte: u8) -> char {
    if byte == 0 { ' ' } else { CP437G.decode_byte(byte) }
}

/// The byte for a character, if the code page has one.
pub fn byte(character: char) -> Option<u8> {
    CP437.encode_char(character)
}

/// The capital of a letter, where the code page has it.
pub(super) fn upper(letter: u8) -> u8 {
    match letter {
        0x80..=0xA5 => symbol(letter).to_uppercase().next().and_then(byte).unwrap_or(letter),
        _ => letter.to_ascii_uppercase(),
    }
}

#[test]
fn no_symbol_is_a_control_character() {
    assert!((0..=255).all(|byte| !symbol(byte).is_control()));
}
