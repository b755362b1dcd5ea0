//! Calling one routine, and testing it.
//!
//! [`Call`] sets a routine's inputs and runs it. `contract` holds it to its `;@changes`, `settings`
//! reads the `AX=1 SI="text",0` of `spellcom call` and `;@test`, and [`Test`] is one such line.

mod call;
mod contract;
mod outcome;
mod returned;
mod room;
mod settings;
mod test;

pub use call::Call;
pub(crate) use contract::Contracts;
pub use outcome::{Buffer, Outcome};
pub(crate) use room::Room;
pub use test::Test;
