//! How the end of a run becomes a message and an exit status.

use std::io::ErrorKind;

use spellcom::assembler::{Dialect, unassemble};
use spellcom_emulator::cpu::Address;
use spellcom_emulator::pc::{Cause, Fault, Pc, Stop};

use crate::messages;
use crate::terminal::Ending;

const STEP_LIMIT: u8 = 124;
pub const CANNOT_GO_ON: u8 = 125;
/// As shells have it: 128 plus the signal.
const SIGNALLED: u8 = 128;
const CONTROL_C: u8 = SIGNALLED + 2;

/// Says what there is to say about an ending, and gives the exit status.
pub fn report(pc: &Pc, ending: Ending) -> u8 {
    let (status, message) = match ending {
        Ending::Signal(signal) => return SIGNALLED + signal,
        Ending::Stop(Stop::Exit(errorlevel)) => return errorlevel,
        Ending::Stop(Stop::ControlC) => return CONTROL_C,
        Ending::Stop(Stop::Fault(Fault { cause, at })) => match cause {
            // Whoever reads the output has seen enough of it.
            Cause::Host(ErrorKind::BrokenPipe) => return 0,
            Cause::Instruction(unsupported) => (CANNOT_GO_ON, unsupported.to_string()),
            Cause::NoKey => {
                (CANNOT_GO_ON, format!("{cause} at {}; type keys with --keys", place(pc, at)))
            }
            _ => (CANNOT_GO_ON, format!("{cause} at {}", place(pc, at))),
        },
        Ending::Stop(Stop::Finding(finding)) => (CANNOT_GO_ON, finding.to_string()),
        Ending::Stop(Stop::Limit | Stop::Breakpoint | Stop::Int3(_)) => {
            let advice = if pc.wants_keys() { "type keys with --keys, or raise" } else { "raise" };
            let place = place(pc, pc.position());
            (STEP_LIMIT, format!("step limit reached at {place}; {advice} --max-steps"))
        }
    };
    messages::error(message);
    status
}

/// An address and the instruction there, as in `0800:0100 (EB FE: JMP 0100)`.
fn place(pc: &Pc, at: Address) -> String {
    let bytes = pc.cpu().read_bytes(at, 16);
    let (mut length, mut words) = (0, Vec::new());
    loop {
        let part = unassemble(&bytes[length..], at.add(length as u16).offset, Dialect::FreeDos);
        length += part.len;
        words.push(format!("{} {}", part.mnemonic, part.operands).trim_end().to_owned());
        if !part.is_prefix || length >= 8 {
            break;
        }
    }
    let hex: Vec<String> = bytes[..length].iter().map(|byte| format!("{byte:02X}")).collect();
    format!("{at} ({}: {})", hex.join(" "), words.join(" "))
}
