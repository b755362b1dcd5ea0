use anyhow::Result;
use proptest::prelude::*;
use spellcom::Reg16::{AX, CX, DI, DX, SI};
use spellcom_tests::seeds;

use crate::support::{build, cases};

#[test]
fn codes_match_the_model_at_any_depth() -> Result<()> {
    let program = build("dos/tailseed.dbg")?;
    let mut machine = program.machine()?;
    let paths = cases(1_000, prop::collection::vec([0..16_u8, 0..16, 0..16], 0..12));
    let deep = (0..5_000_u32).map(|n| [n % 16, n % 13, n % 7].map(|axis| axis as u8)).collect();
    for path in paths.chain([vec![[15; 3]; 7], vec![[15; 3]; 8], deep]) {
        let call = machine.reset().call("TAIL_CODES").buffer(SI, path.as_flattened());
        let outcome = call.word(CX, path.len() as u16).buffer(DI, [0xA5; 12]).run()?;
        let expected = seeds::tail_codes(&path).map(i32::to_le_bytes);
        assert_eq!(outcome.buffer(DI), expected.as_flattened(), "{path:X?}");
    }
    Ok(())
}

#[test]
fn seeds_match_the_model_across_the_edges() -> Result<()> {
    let program = build("dos/tailseed.dbg")?;
    let mut machine = program.machine()?;
    let code = prop_oneof![0..1_i32 << 28, 0..3, (1 << 28) - 3..1 << 28];
    let number = prop_oneof![any::<i32>(), -3..=3, Just(i32::MIN), Just(i32::MAX)];
    let inputs = (prop::array::uniform3(code), prop::array::uniform5(number));
    for (codes, [steps @ .., salt, world]) in cases(2_000, inputs) {
        let dwords = [&codes[..], &steps, &[salt, world]].concat();
        let bytes: Vec<u8> = dwords.iter().flat_map(|dword| dword.to_le_bytes()).collect();
        for (routine, axes) in [("TAIL_SEED", 3), ("TAIL_SEED_XY", 2)] {
            let outcome = machine.reset().call(routine).buffer(SI, &bytes).run()?;
            let seed = (i32::from(outcome.word(DX)) << 16) | i32::from(outcome.word(AX));
            let expected = seeds::tail_seed(&codes[..axes], &steps, salt, world);
            assert_eq!((seed, outcome.buffer(SI)), (expected, &bytes[..]), "{routine} {dwords:?}");
        }
    }
    Ok(())
}
