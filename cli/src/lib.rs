//! Builds DOS DEBUG listings into COM files and tests them in an emulated 8088.

mod build;
mod error;
mod program;
pub mod report;

pub use build::{Build, build};
pub use error::Error;
pub use program::Program;
pub use spellcom_assembler as assembler;
pub use spellcom_assembler::Dialect;
pub use spellcom_emulator as emulator;
