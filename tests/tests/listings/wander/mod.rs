//! WANDER.COM. `game` reads and drives it, `explorer` follows its hints and `player` plays it.

mod explorer;
mod game;
mod options;
mod play;
mod player;
mod world;
