//! Finds the letters as a person would: by the hint, and by trying doors.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use spellcom::Reg16::{BX, CX, DX};

use super::game::{Game, Way};

#[derive(Default)]
pub struct Explorer {
    /// Places seen on the way to the present goal, each as the hint's distances from there.
    seen: HashSet<(i16, i16)>,
    trail: Vec<Way>,
}

impl Explorer {
    /// The open way to take from here, or none if the next letter is here.
    pub fn choose(&mut self, game: &mut Game) -> Result<Option<Way>> {
        let hint = game.machine.call("FIND_GOAL").run()?;
        let [goal, east, south] = [BX, CX, DX].map(|register| hint.word(register) as i16);
        let way = if (east, south) == (0, 0) {
            *self = Explorer::default();
            [None, Some(Way::Down), Some(Way::Up)][goal as usize]
        } else {
            Some(self.search(game, east, south)?)
        };
        ensure!(way.is_none_or(|way| game.is_open(way)), "the way {way:?} is shut");
        Ok(way)
    }

    fn search(&mut self, game: &Game, east: i16, south: i16) -> Result<Way> {
        self.seen.insert((east, south));
        let left = |way: &Way| (east - way.step().0, south - way.step().1);
        let open = Way::LEVEL.into_iter().filter(|way| game.is_open(*way));
        let new = open.filter(|way| !self.seen.contains(&left(way)));
        match new.min_by_key(|way| left(way).0.abs() + left(way).1.abs()) {
            Some(way) => {
                self.trail.push(way);
                Ok(way)
            }
            None => Ok(self.trail.pop().context("no way leads to the goal")?.opposite()),
        }
    }
}
