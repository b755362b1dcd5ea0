use anyhow::Result;
use proptest::prelude::*;
use spellcom::Reg16::{AX, CX, DI, DX, SI};
use spellcom_tests::hitbox::{self, Body};

use crate::support::{build, cases};

/// Bodies of any shape, inside-out ones among them, from values of `word`.
fn bodies(word: impl Strategy<Value = i16>) -> impl Strategy<Value = Body> {
    (prop::array::uniform11(word), any::<bool>()).prop_map(|(mut body, is_sound): (Body, _)| {
        (body[3], body[4]) = (body[3] & 1, body[4].abs());
        if is_sound {
            (body[5], body[6]) = (-body[5].abs(), -body[6].abs());
            (body[7], body[8], body[9]) = (body[7].abs(), body[8].abs(), body[9].abs());
        }
        body
    })
}

fn check(word: impl Strategy<Value = i16> + Clone) -> Result<()> {
    let program = build("dos/hitbox.dbg")?;
    let mut machine = program.machine()?;
    let mut contacts = 0;
    for (attacker, target) in cases(8_000, (bodies(word.clone()), bodies(word))) {
        let call = machine.reset().call("HIT_TEST");
        let call = call.buffer(SI, attacker.map(i16::to_le_bytes).as_flattened());
        let outcome = call.buffer(DI, target.map(i16::to_le_bytes).as_flattened()).run()?;
        let [hit, x, y] = [AX, CX, DX].map(|register| outcome.word(register) as i16);
        let expected = hitbox::contact(attacker, target);
        assert_eq!(hit, i16::from(expected.is_some()), "{attacker:?} on {target:?}");
        assert!(expected.is_none_or(|middle| middle == (x, y)), "{attacker:?} on {target:?}");
        contacts += hit;
    }
    assert!(contacts > 200, "only {contacts} of the cases make contact");
    Ok(())
}

#[test]
fn small_bodies_that_often_just_touch_match_the_model() -> Result<()> {
    check(-4..=4_i16)
}

#[test]
fn bodies_up_to_the_limits_match_the_model() -> Result<()> {
    check(prop_oneof![-4000..=4000_i16, Just(-4000), Just(0), Just(4000)])
}
