//! The machine around the processor: DOS, the BIOS, video and the timer.
