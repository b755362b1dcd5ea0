//! Which bytes DEBUG shows as text.

/// Whether `byte` is printable ASCII, the blank included.
pub fn is_text(byte: u8) -> bool {
    (0x20..0x7F).contains(&byte)
}

/// `byte` as the text column of a dump shows it.
pub fn as_dumped(byte: u8) -> char {
    if is_text(byte) { byte.into() } else { '.' }
}
