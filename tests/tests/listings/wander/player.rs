//! Plays by looking at the actors and pressing one key in each frame.

use anyhow::{Result, bail};

use super::explorer::Explorer;
use super::game::{Game, Way};

pub const RIGHT: u16 = 0x4D00;
pub const LEFT: u16 = 0x4B00;
pub const DOWN: u16 = 0x5000;
pub const UP: u16 = 0x4800;
pub const JUMP: u16 = 0x3920;
pub const STRIKE: u16 = 0x2D78;

/// Five minutes.
const PATIENCE: usize = 5_460;

/// What a level took.
#[derive(Debug, Default)]
pub struct Played {
    /// The cycles of each frame that stayed in one place.
    pub frames: Vec<u64>,
    /// The same for those that came to another, which paint it.
    pub arrivals: Vec<u64>,
    pub deepest: i16,
}

/// Plays until the word is whole or the hearts are gone. `each_frame` may look on, or meddle.
pub fn play(game: &mut Game, mut each_frame: impl FnMut(&mut Game)) -> Result<Played> {
    let (mut explorer, mut played) = (Explorer::default(), Played::default());
    let mut way = explorer.choose(game)?;
    for _ in 0..PATIENCE {
        let (place, found) = (place_of(game), game.get("FOUND"));
        let cycles = game.frame(fight(game).or_else(|| walk(game, way)))?;
        each_frame(game);
        played.deepest = played.deepest.max(game.get("DEPTH"));
        let has_moved = place_of(game) != place;
        if has_moved { &mut played.arrivals } else { &mut played.frames }.push(cycles);
        if game.get("FOUND") == game.get("WORD_LENGTH") || game.get("HEARTS") == 0 {
            return Ok(played);
        }
        if has_moved || game.get("FOUND") != found {
            way = explorer.choose(game)?;
        }
    }
    bail!("stuck on the way {way:?}")
}

fn place_of(game: &Game) -> [i16; 3] {
    ["PLACE_NUMBER", "PLACE_NUMBER + 2", "DEPTH"].map(|name| game.get(name))
}

/// How far an actor is to the right of the hero and in front, if it is there at all.
fn offset(game: &Game, actor: &str) -> Option<(i16, i16)> {
    let apart =
        |field| game.get(&format!("{actor} + {field}")) - game.get(&format!("HERO + {field}"));
    (game.get(&format!("{actor} + ACTOR_POSE")) != 0).then(|| (apart("HIT_X"), apart("HIT_Z")))
}

/// Turns to a monster within reach, and strikes.
fn fight(game: &Game) -> Option<u16> {
    let monsters = (0..Game::constant("MOST_MONSTERS"))
        .filter_map(|n| offset(game, &format!("MONSTERS + {n} * ACTOR_SIZE")));
    let near = monsters.filter(|(x, z)| x.abs() <= 36 && z.abs() <= 10);
    let (x, _) = near.min_by_key(|(x, _)| x.abs())?;
    Some(match game.get("HERO + HIT_FACING") {
        0 if x < 0 => LEFT,
        1 if x > 0 => RIGHT,
        _ => STRIKE,
    })
}

fn walk(game: &Game, way: Option<Way>) -> Option<u16> {
    let toward = |distance: i16, less, more| match distance {
        ..0 => Some(less),
        0 => None,
        1.. => Some(more),
    };
    let through = |doorway| toward(Game::constant(doorway) - game.get("HERO + HIT_X"), LEFT, RIGHT);
    match way {
        Some(Way::East) => Some(RIGHT),
        Some(Way::West) => Some(LEFT),
        Some(Way::South) => Some(DOWN),
        Some(Way::North) => through("PASSAGE_X").or(Some(UP)),
        Some(Way::Down) => through("STAIRS_X").or(Some(UP)),
        Some(Way::Up) => through("LADDER_X").or(Some(UP)),
        None => {
            let (x, z) = offset(game, "RUNE")?;
            let jump = (game.get("MONSTERS_LEFT") == 0).then_some(JUMP);
            toward(x, LEFT, RIGHT).or(toward(z, UP, DOWN)).or(jump)
        }
    }
}
