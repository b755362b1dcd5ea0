//! Builds the project's listings and executes them in the emulator.
