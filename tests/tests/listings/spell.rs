//! SPELL.COM, whole.

use anyhow::Result;
use proptest::prelude::*;
use spellcom::Reg16::SI;
use spellcom::{Build, Reg8};
use spellcom_tests::spell::Spell;

use crate::support::{
    ComFile, Ending, assert_wrote_only, build, cases, linear, project, shared, with_tail,
};

const SPELLS: [&str; 8] = ["Hello", "NeilO", "Hel lo!", "PPPP", "z", "0123456789", "?!", ""];
const VIDEO_MODE: (u16, u16) = (0x40, 0x49);

/// Command tails up to the longest that DOS passes.
fn tails() -> impl Iterator<Item = String> {
    let random = cases(60, prop::collection::vec(prop::char::range(' ', '~'), 1..20));
    let longest = [format!("{}Hi", "-".repeat(123)), "w".repeat(125)];
    SPELLS.map(String::from).into_iter().chain(longest).chain(random.map(String::from_iter))
}

#[test]
fn prints_the_seed_and_five_numbers() -> Result<()> {
    let file = ComFile::new(&build("dos/spell.dbg")?)?;
    let output = "HELLO = 20864 (5180h)\r\nrand: 2635 31046 3311 20886 24679\r\n".into();
    assert_eq!(file.run("Hel lo!")?, Ending { errorlevel: 0, output });
    assert!(file.run("NeilO")?.output.starts_with("NEILO = 47864 (BAF8h)\r\nrand: 25270 11842 "));
    Ok(())
}

#[test]
fn any_tail_gives_the_models_facts_or_the_usage() -> Result<()> {
    let program = build("dos/spell.dbg")?;
    for tail in tails() {
        let (spell, mut machine) = (Spell::new(tail.as_bytes()), with_tail(&program, &tail)?);
        let (errorlevel, output) = (machine.run()?, str::from_utf8(machine.output())?);
        if spell.text.is_empty() {
            assert!(errorlevel == 1 && output.starts_with("Usage: SPELL"), "{tail:?}: {output}");
        } else {
            assert_eq!((errorlevel, output), (0, &*spell.facts()), "{tail:?}");
        }
    }
    Ok(())
}

#[test]
fn hands_textblit_the_spell_and_two_nuls() -> Result<()> {
    let program = build("dos/spell.dbg")?;
    for tail in tails() {
        let spell = Spell::new(tail.as_bytes());
        if !spell.text.is_empty() {
            let mut machine = with_tail(&program, &tail)?;
            machine.run_to("TEXTBLIT")?;
            let text = machine.read(machine.word(SI), spell.text.len() + 2);
            assert_eq!(text, spell.terminated(), "{tail:?}");
            assert_eq!(machine.pc().cpu().byte(Reg8::AL), 1, "the spell is drawn tall");
        }
    }
    Ok(())
}

#[test]
fn writes_only_its_own_data_and_the_screen() -> Result<()> {
    let program = build("dos/spell.dbg")?;
    let mut machine = program.machine_with("Hel lo!")?;
    machine.run()?;
    let data = |from, to| -> Result<_> {
        let start = program.address(from)?;
        Ok(linear(start, (program.address(to)? - start).into()))
    };
    let allowed = [
        data("SPELL", "SPELL + 9")?,
        data("SEED", "NUMBERS + ROLLS * 2")?,
        data("RAND_STATE", "RAND_STATE + 4")?,
        data("TEXTBLIT_FORM", "TEXTBLIT_SOLIDS")?,
        data("LINE", "LINE + 50")?,
        0x400..0x500, // the BIOS's data, which its timer and its video service keep
        0xB8000..0xBC000,
    ];
    assert_wrote_only(&machine, &allowed);
    Ok(())
}

#[test]
fn on_the_console_the_card_waits_for_a_key() -> Result<()> {
    let program = build("dos/spell.dbg")?;
    let mut machine = program.machine_with("Hello")?;
    machine.use_console();
    assert!(machine.run().is_err_and(|error| error.to_string().contains("waiting for a key")));
    assert_eq!((machine.read(VIDEO_MODE, 1), machine.output()), (vec![4], &b""[..]));
    let card = machine.screen().picture();
    assert!((0..4).all(|colour| card.pixels.contains(&colour)));

    machine.type_keys("x")?;
    assert_eq!(machine.run()?, 0);
    assert_eq!(machine.read(VIDEO_MODE, 1), [3]);
    assert!(machine.screen().text().starts_with("HELLO = 20864"));
    Ok(())
}

#[test]
#[ignore = "starts DOSBox"]
fn dosbox_prints_the_same_bytes() -> Result<()> {
    let file = ComFile::new(&build("dos/spell.dbg")?)?;
    for spell in SPELLS {
        assert_eq!(file.run_in_dosbox(spell)?, file.run(spell)?, "{spell:?}");
    }
    Ok(())
}

#[test]
#[ignore = "reads ../shared"]
fn prints_the_same_with_the_posts_routine() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let listing = folder.path().join("spell.dbg");
    std::fs::copy(project("dos/spell.dbg"), &listing)?;
    std::fs::copy(shared("seeds/str2seed.dbg"), folder.path().join("str2seed.dbg"))?;
    let (posted, ours) = (Build::new().file(listing).build()?, build("dos/spell.dbg")?);
    assert_ne!(posted.bytes(), ours.bytes());
    let (posted, ours) = (ComFile::new(&posted)?, ComFile::new(&ours)?);
    for tail in tails() {
        assert_eq!(posted.run(&tail)?, ours.run(&tail)?, "{tail:?}");
    }
    Ok(())
}
