//! Turns DOS DEBUG listings into bytes, names and diagnostics.
