//! Builds DOS DEBUG listings into COM files and tests them in an emulated 8088.
