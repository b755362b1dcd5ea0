//! An 8088 PC with DOS and a BIOS, for running COM programs.
//!
//! [`cpu`] is the processor and its memory. [`pc`] is the machine around it. Neither knows of
//! listings, and the processor knows nothing of DOS.

pub mod cpu;
pub mod pc;
