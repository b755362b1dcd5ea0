//! The `spellcom` command.

fn main() {}
