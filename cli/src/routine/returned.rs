//! The checks when a routine has returned: its stack, its results and its contract.

use spellcom_assembler::Diagnostic;
use spellcom_emulator::cpu::{Address, Reg16};

use super::outcome::Outcome;
use crate::{Machine, diagnosis};

/// What is wrong with the state in which the routine at `entry` has returned.
pub fn check_return(machine: &Machine<'_>, entry: u16, outcome: &Outcome) -> Vec<Diagnostic> {
    let (cpu, program) = (machine.pc.cpu(), machine.program);
    let at = |address: Option<Address>, deed: String| {
        diagnosis::blame(
            address.or(cpu.last_executed()).unwrap_or(cpu.position()),
            &deed,
            cpu,
            Some(program),
        )
    };
    let mut findings = Vec::new();
    let moved = outcome.word(Reg16::SP).wrapping_sub(outcome.before.word(Reg16::SP)) as i16;
    if moved != 0 {
        let how = if moved > 0 { "higher" } else { "lower" };
        findings.push(at(
            None,
            format!(
                "returns with an unbalanced stack: SP is {} bytes {how} than at the call",
                moved.unsigned_abs()
            ),
        ));
    }
    for register in Reg16::ALL {
        if let Some(origin) = cpu.unset_in_word(register) {
            let message = format!(
                "leaves {} to be returned with a value from {}, which nothing has set",
                register.name(),
                diagnosis::origin(origin, Some(program))
            );
            findings.push(at(cpu.last_writer(register), message));
        }
    }
    match program.contracts().of(entry) {
        None => {}
        Some(Err(error)) => findings.push(error.clone()),
        Some(Ok(contract)) => findings.extend(contract.breaches(outcome).map(|register| {
            let name = register.name();
            let change = format!(
                "from {:04X} to {:04X}",
                outcome.word_on_entry(register),
                outcome.word(register)
            );
            let deed = format!("changes {name} {change}, which `;@changes` does not allow");
            at(cpu.last_writer(register), deed)
                .note(contract.span, "the routine may change only these")
                .help(format!("save and restore {name}, or add it to the list"))
        })),
    }
    findings
}
