//! Why a machine stopped, as a diagnostic: at the source line, where there is a listing.

use spellcom_assembler::{Content, Diagnostic, Dialect, unassemble};
use spellcom_emulator::cpu::check::{Finding, Origin, Problem};
use spellcom_emulator::cpu::{Address, Cpu};
use spellcom_emulator::pc::{Pc, Stop};

use crate::Program;
use crate::machine::in_program;

/// Explains a `stop` that was not wanted, of a run that was given `max_steps`.
pub fn explain(stop: &Stop, pc: &Pc, program: Option<&Program>, max_steps: u64) -> Diagnostic {
    let cpu = pc.cpu();
    let here = |message: String| at(pc.position(), message, cpu, program);
    // A return through the wrong word is the cause of whatever came after it.
    match (cpu.unbalanced_return(), stop) {
        (_, Stop::Finding(Finding { problem: Problem::Overrun { .. }, .. })) | (None, _) => {}
        (Some(finding), _) => return found(&finding, cpu, program),
    }
    match stop {
        Stop::Finding(finding) => found(finding, cpu, program),
        Stop::Fault(fault) => at(fault.at, fault.cause.to_string(), cpu, program),
        Stop::Limit => here(format!("still running after {max_steps} steps"))
            .help("if it is not in an endless loop, allow more with --max-steps"),
        Stop::Int3(address) => at(*address, "INT 3 has no handler".into(), cpu, program),
        Stop::Exit(level) => at(
            cpu.last_instruction(),
            format!("the program ends here, with errorlevel {level}"),
            cpu,
            program,
        ),
        Stop::ControlC => here("the program was ended by Ctrl-C".into()),
        Stop::Breakpoint => here("stopped at a breakpoint".into()),
    }
}

fn found(finding: &Finding, cpu: &Cpu, program: Option<&Program>) -> Diagnostic {
    let message = match &finding.problem {
        Problem::Unset { purpose, origin: source } => {
            format!("this {purpose} {}, which nothing has set", origin(*source, program))
        }
        problem => format!("this {problem}"),
    };
    let diagnostic = at(finding.at, message, cpu, program);
    match finding.problem {
        Problem::Executes { target, .. } => {
            match program.and_then(|program| program.line_at(target.linear())) {
                Some(line) => diagnostic.note(line.span, "this would be executed"),
                None => diagnostic,
            }
        }
        _ => diagnostic,
    }
}

/// Where an unset value came from, by the program's own addresses and names.
pub(crate) fn origin(origin: Origin, program: Option<&Program>) -> String {
    let Origin::Memory(linear) = origin else { return origin.to_string() };
    let Some(offset) =
        linear.checked_sub(in_program(0).linear()).and_then(|offset| u16::try_from(offset).ok())
    else {
        return origin.to_string();
    };
    let names = program.into_iter().flat_map(|program| program.assembly().names());
    let nearest = names
        .filter(|name| {
            name.value >= 0x100 && (0..0x100).contains(&(i64::from(offset) - name.value))
        })
        .max_by_key(|name| name.value);
    match nearest.map(|name| (name.name, i64::from(offset) - name.value)) {
        Some((name, 0)) => format!("[{offset:04X}] ({name})"),
        Some((name, past)) => format!("[{offset:04X}] ({name}+{past:X})"),
        None => format!("[{offset:04X}]"),
    }
}

/// An error about the instruction at `address`.
pub(crate) fn at(
    address: Address,
    message: String,
    cpu: &Cpu,
    program: Option<&Program>,
) -> Diagnostic {
    let line = program.and_then(|program| program.line_at(address.linear()));
    let place = format!("{address}, {}", instruction(cpu, address));
    match line {
        Some(line) if line.content == Content::Code => {
            Diagnostic::error(line.span, format!("{message} (at {address})"))
        }
        _ => Diagnostic::error(line.map(|line| line.span), format!("{message} (at {place})")),
    }
}

/// The instruction at `address` with its prefixes, as text and as bytes.
pub fn instruction(cpu: &Cpu, address: Address) -> String {
    let (bytes, mut text, mut len) = (cpu.read_bytes(address, 12), String::new(), 0);
    while len < 6 {
        let part =
            unassemble(&bytes[len..], address.offset.wrapping_add(len as u16), Dialect::FreeDos);
        text += &format!("{} {}", part.mnemonic, part.operands);
        len += part.len;
        if !part.is_prefix {
            break;
        }
    }
    text.trim_end().to_owned()
}
