//! The command line and the debug menu.

use anyhow::{Context, Result};
use spellcom_tests::{lfsr, seeds};

use super::game::{Game, WANDER, Way};
use crate::support::{ComFile, Ending};

/// What `/P` prints, by the models.
fn report(word: &str, master: u64, level: i32) -> Ending {
    let level_seed = seeds::derive(master, 1, level);
    let map = seeds::derive(level_seed, 2, 0);
    let terrain = ((map >> 48) as u16).max(1);
    let wave = seeds::derive(level_seed, 4, terrain.into());
    let zones = lfsr::zones(terrain).map(|zone| zone.to_string()).join(" ");
    let output = format!(
        "word:        {word}\r\nlevel:       {level}\r\nmaster seed: {master:016X}\r\n\
         level seed:  {level_seed:016X}\r\nmap seed:    {map:016X}\r\nwave seed:   {wave:016X}\r\n\
         zones:       {zones}\r\n"
    );
    Ending { errorlevel: 0, output }
}

#[test]
fn the_report_matches_the_models() -> Result<()> {
    let file = ComFile::new(&WANDER)?;
    assert_eq!(file.run("Hello /P")?, report("HELLO", 20864, 1));
    assert_eq!(file.run("/p Hel /l:12 lo")?, report("HELLO", 20864, 12));
    assert_eq!(file.run("PPPP/P/D")?, report("PPPP", 0, 1));
    assert_eq!(file.run("Hi /S:fedcba9876543210 /P")?, report("HI", 0xFEDC_BA98_7654_3210, 1));
    Ok(())
}

#[test]
fn the_seed_that_the_clock_picked_brings_its_world_back() -> Result<()> {
    let file = ComFile::new(&WANDER)?;
    let first = file.run("/P")?;
    let field = |name| first.output.lines().find_map(|line| line.strip_prefix(name)).context(name);
    let (word, seed) = (field("word:")?.trim(), field("master seed:")?.trim());
    assert!(word.len() == 5 && word.bytes().all(|letter| letter.is_ascii_uppercase()), "{word}");
    assert_ne!(u64::from_str_radix(seed, 16)?, 0);
    assert_eq!(file.run(&format!("/S:{seed} /P"))?, first);
    Ok(())
}

#[test]
fn a_wrong_option_gets_the_usage() -> Result<()> {
    for arguments in ["/?", "/", "Hi /X", "/S", "/S:", "/S:12G", "/L", "/L:", "/L:100", "/L:1x"] {
        let mut game = Game::new(arguments)?;
        assert_eq!(game.machine.run()?, 1, "{arguments}");
        assert!(game.machine.output().starts_with(b"Usage: WANDER"), "{arguments}");
    }
    Ok(())
}

/// The seed's low word, the level, the position and its terrain, when the keys have been typed.
fn after_keys(arguments: &str, keys: &str) -> Result<[i16; 4]> {
    let mut game = Game::started(arguments)?;
    game.machine.type_keys(&format!("{keys}<F1>"))?;
    game.machine.run_to("SHOW_HELP")?;
    Ok(["MASTER_SEED", "LEVEL", "POSITION", "TERRAIN"].map(|name| game.get(name)))
}

#[test]
fn the_menu_edits_seed_level_and_position() -> Result<()> {
    let edited = after_keys("Hello /D", "dc<Right><Down><Left><Down><Left><Enter>")?;
    let mut walked = Game::started("Hello /S:5180C /L:2")?;
    walked.go(Way::West)?;
    walked.go(Way::North)?;
    assert_eq!(edited, [0x180C, 2, 0x7F7F, walked.get("TERRAIN")]);
    Ok(())
}

#[test]
fn the_menu_changes_nothing_unless_allowed_and_confirmed() -> Result<()> {
    let untouched = after_keys("Hello", "")?;
    assert_eq!(after_keys("Hello", "dc<Enter>")?, untouched);
    assert_eq!(after_keys("Hello /D", "dc<Right><Esc>")?, untouched);
    Ok(())
}

#[test]
#[ignore = "starts DOSBox"]
fn dosbox_prints_the_same_report() -> Result<()> {
    let file = ComFile::new(&WANDER)?;
    for arguments in ["Hello /P", "/S:C0FFEE /L:7 /P", "/?"] {
        assert_eq!(file.run_in_dosbox(arguments)?, file.run(arguments)?, "{arguments}");
    }
    Ok(())
}
