use anyhow::Result;
use proptest::prelude::*;
use spellcom::Reg16::{AX, BX, CX, DI};
use spellcom_tests::spell::Rand;

use crate::support::{assert_wrote_only, build, cases, linear, project};

#[test]
fn known_seeds_give_microsofts_numbers() -> Result<()> {
    let program = build("dos/random.dbg")?;
    let mut machine = program.machine()?;
    for number in [41, 18467, 6334, 26500, 19169] {
        assert_eq!(machine.call("RAND").run()?.word(AX), number);
    }
    machine.call("SRAND").word(AX, 47864).run()?;
    for number in [25270, 11842, 23749] {
        assert_eq!(machine.call("RAND").run()?.word(AX), number);
    }
    assert_wrote_only(&machine, &[linear(program.address("RAND_STATE")?, 4)]);
    Ok(())
}

#[test]
fn seeded_sequences_and_ranges_match_the_model() -> Result<()> {
    let program = build("dos/random.dbg")?;
    let mut machine = program.machine()?;
    let word = || prop_oneof![any::<u16>(), 0..3_u16, 0x7FFE..0x8002_u16, 0xFFFE..=0xFFFF_u16];
    for (seed, low, high) in cases(3_000, (word(), word(), word())) {
        let mut model = Rand(seed.into());
        machine.call("SRAND").word(AX, seed).run()?;
        assert_eq!(machine.call("RAND").run()?.word(AX), model.roll(), "seed {seed}");
        let outcome = machine.call("RANDOM").word(BX, low).word(CX, high).run()?;
        assert_eq!(outcome.word(AX), model.between(low, high), "seed {seed}, {low} to {high}");
    }
    Ok(())
}

#[test]
fn a_stream_of_ones_own_matches_the_model() -> Result<()> {
    let program = build("dos/random.dbg")?;
    let mut machine = program.machine()?;
    for state in [0, 0xFFFF, 0xFFFF_0000, u32::MAX].into_iter().chain(cases(3_000, any::<u32>())) {
        let mut model = Rand(state);
        let outcome = machine.reset().call("RAND_FROM").buffer(DI, state.to_le_bytes()).run()?;
        assert_eq!(outcome.word(AX), model.roll(), "{state:08X}");
        assert_eq!(outcome.buffer(DI), model.0.to_le_bytes(), "{state:08X}");
        assert_wrote_only(&machine, &[linear(outcome.word(DI), 4)]);
    }
    Ok(())
}

/// The file has no loop, so each of its lines runs at most once in a call.
#[test]
fn rand_multiplies_twice() -> Result<()> {
    let listing = std::fs::read_to_string(project("dos/random.dbg"))?;
    let mnemonics = listing.lines().filter_map(|line| line.split_whitespace().next());
    assert_eq!(mnemonics.filter(|mnemonic| mnemonic.ends_with("MUL")).count(), 2);
    Ok(())
}
