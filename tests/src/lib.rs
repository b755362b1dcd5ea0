//! What the routines in `dos/` must compute, written plainly in Rust and from their descriptions
//! alone. The tests beside this library build the listings, execute them, and compare.

pub mod hitbox;
pub mod lfsr;
pub mod seeds;
pub mod spell;
pub mod text;
