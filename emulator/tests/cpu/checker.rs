//! The checker objects to mistakes, and only to those. Memory from 0200 up is unset.

use spellcom_emulator::cpu::Reg16::*;
use spellcom_emulator::cpu::check::{NotCode, Origin, Problem, Purpose};
use spellcom_emulator::cpu::{Cpu, Exit, Finding, Flags, Model, Reg8};

use crate::machine::{OpenBus, at, handler, hex, load_into, run};

/// MOV AX,[200], which ends at 0103.
const UNSET_AX: &str = "A10002,";

fn load(code: &str) -> Cpu {
    let mut cpu = Cpu::new(Model::I80186);
    cpu.enable_checker();
    load_into(cpu, &hex(code))
}

fn finding(offset: u16, problem: Problem) -> Exit {
    Exit::Finding(Finding { at: at(offset), problem })
}

fn memory(offset: u16) -> Origin {
    Origin::Memory(at(offset).linear())
}

#[test]
fn ordinary_code_raises_no_alarm() {
    for (what, code) in [
        ("copying", "A30003, 89C3, 93, BE0002, BF0004, B108, F3A5"),
        ("saving", "50, 60, 61, 5B, 40, 9C, 9D"),
        ("xor", "31C0, 7400"),
        ("sub", "28C0, 7400, D7"),
        ("sbb", "F9, 19C0, 7800, 8BD8, 8A07"),
        ("and", "25F000, A80F, 7400"),
        ("or", "0CFF, 3C01, 7200"),
        ("one set bit", "0C01, 7400"),
        ("half a word", "C606000241, A10002, 3C41, 7400"),
        ("low half of a sum", "B001, 050300, A804, 7400"),
        ("shifted out", "B001, C1E008, 3D0001, 7400"),
        ("shifted in", "D1E8, 7800"),
        ("doubled", "01C0, A801, 7400"),
        ("carry beside unset flags", "F9, 40, 9C, F8, 9D, 7200, 7600"),
        ("lahf", "39DB, 9F, 00C0, 9E, 7400"),
        ("sign extension", "B001, 98, 99, 09D0, 7400"),
        ("below sp", "53, 5B, 4C, 4C, 5B, 09DB, 7400"),
        ("a set local", "C8020000, 895EFE, 837EFE00, 7400, C9"),
        ("push and ret as a jump", "E80100, F4, 680B01, C3, C3"),
        ("a divide error's frame", "C70600000F01, 8C0E0200, 31C0, F6F0, 9C, 0E, E80100, F4, CF"),
    ] {
        let mut cpu = load(&format!("{UNSET_AX} {code}"));
        assert_eq!(run(&mut cpu), Exit::Halt, "{what}");
        assert_eq!(cpu.unbalanced_return(), None, "{what}");
    }
}

#[test]
fn acting_on_unset_data_names_the_instruction_and_the_source() {
    for (code, guilty, purpose) in [
        ("3C00, 7400", 0x105, Purpose::Branch),
        ("2401, 7400", 0x105, Purpose::Branch),
        ("91, E200", 0x104, Purpose::Branch),
        ("91, F3AC", 0x104, Purpose::Branch),
        ("A30003, 833E000300, 7400", 0x10B, Purpose::Branch),
        ("50, 9D", 0x104, Purpose::Branch),
        ("B400, 50, 9D, 7200", 0x107, Purpose::Branch),
        ("D0E8, 19DB, 7400", 0x107, Purpose::Branch),
        ("F7E3, 09D2, 7400", 0x107, Purpose::Branch),
        ("BF0001, B102, F2AE", 0x108, Purpose::Branch),
        ("93, 8A07", 0x104, Purpose::Address),
        ("97, AA", 0x104, Purpose::Address),
        ("D7", 0x103, Purpose::Address),
        ("8ED8, A00000", 0x105, Purpose::Address),
        ("FFE0", 0x103, Purpose::Target),
        ("50, C3", 0x104, Purpose::Target),
        ("E661", 0x103, Purpose::Port),
    ] {
        let mut cpu = load(&format!("{UNSET_AX} {code}"));
        assert_eq!(
            run(&mut cpu),
            finding(guilty, Problem::Unset { purpose, origin: memory(0x200) }),
            "{code}"
        );
        assert_eq!(cpu.position(), at(guilty));
    }
}

#[test]
fn a_new_local_is_unset_whatever_was_pushed_there() {
    // PUSH AX; POP AX; SUB SP,2; POP CX; JCXZ
    let problem = Problem::Unset { purpose: Purpose::Branch, origin: memory(0xFFEE) };
    assert_eq!(run(&mut load("50, 58, 83EC02, 59, E300")), finding(0x106, problem));
}

#[test]
fn the_caller_can_ask_what_is_unset() {
    // MOV AL,1; MOV [300],AX; CMP DX,0; CLC
    let mut cpu = load(&format!("{UNSET_AX} B001, A30003, 83FA00, F8"));
    cpu.write_unset(at(0x200), &[0xAA, 0xBB]);
    cpu.declare_word_unset(DX);
    assert_eq!((run(&mut cpu), cpu.word(AX)), (Exit::Halt, 0xBB01));
    assert_eq!((cpu.unset_in_byte(Reg8::AL), cpu.unset_in_word(AX)), (None, Some(memory(0x200))));
    assert_eq!(
        (cpu.unset_in_memory(at(0x300), 1), cpu.unset_in_memory(at(0x300), 2)),
        (None, Some(memory(0x200)))
    );
    assert_eq!(
        (cpu.unset_in_flags(Flags::CF), cpu.unset_in_flags(Flags::ZF)),
        (None, Some(Origin::Register(DX)))
    );
}

#[test]
fn a_service_is_blamed_on_its_int() {
    let mut cpu = load(&format!("{UNSET_AX} CD21"));
    cpu.set_service_area(handler(0).linear()..handler(255).linear());
    cpu.declare_buffer("DX", at(0x300), 2, 16);
    assert!(matches!(run(&mut cpu), Exit::Service { .. }));
    let unset = Finding {
        at: at(0x103),
        problem: Problem::Unset { purpose: Purpose::Service, origin: memory(0x200) },
    };
    assert_eq!((cpu.require_word(BX), cpu.require_byte(Reg8::AL)), (Ok(()), Err(unset.clone())));
    assert_eq!(
        (cpu.require_memory(at(0x100), 5), cpu.require_memory(at(0x200), 1)),
        (Ok(()), Err(unset))
    );

    cpu.write_bytes(at(0x300), b"abc");
    let overrun = Problem::Overrun { name: "DX".into(), len: 2, offset: 2, write: true };
    assert_eq!(run(&mut cpu), finding(0x103, overrun));
}

#[test]
fn leaving_a_buffer_is_reported_at_once() {
    for (code, guilty, offset, write) in [
        ("AC, AC, AC, AC", 0x103, 3, false),
        ("AD, AD", 0x101, 3, false),
        ("8844FF", 0x100, -1, true),
        ("89F7, B140, F3AA", 0x104, 3, true),
    ] {
        let mut cpu = load(code);
        cpu.write_bytes(at(0x300), b"abc");
        cpu.declare_buffer("SI", at(0x300), 3, 16);
        cpu.declare_buffer("DI", at(0x340), 3, 16);
        cpu.set_word(SI, 0x300);
        let problem = Problem::Overrun { name: "SI".into(), len: 3, offset, write };
        assert_eq!(run(&mut cpu), finding(guilty, problem), "{code}");
    }
}

#[test]
fn running_into_data_blames_the_instruction_before() {
    for content in [NotCode::Data, NotCode::Gap, NotCode::Unset] {
        let mut cpu = load("EB01, 90, 90");
        cpu.declare_not_code(at(0x102).linear()..at(0x104).linear(), content);
        assert_eq!(run(&mut cpu), finding(0x100, Problem::Executes { target: at(0x103), content }));
    }
}

#[test]
fn data_that_the_guest_wrote_may_run() {
    let mut cpu = load("C606050190, 00");
    cpu.declare_not_code(at(0x105).linear()..at(0x106).linear(), NotCode::Data);
    assert_eq!(run(&mut cpu), Exit::Halt);
}

#[test]
fn an_unbalanced_stack_is_blamed_on_the_ret() {
    let call = |code| {
        let mut cpu = load(code);
        cpu.push(0x100 + hex(code).len() as u16);
        cpu.declare_call();
        (run(&mut cpu), cpu.unbalanced_return())
    };
    assert_eq!(call("50, 58, C3"), (Exit::Halt, None));
    assert_eq!(call("50, C3").0, finding(0x101, Problem::Unbalanced { excess: 2 }));
    assert_eq!(call("58, C3").0, finding(0x101, Problem::Unbalanced { excess: -2 }));
    assert_eq!(call("E80100, C3, 50, 50, C3").0, finding(0x106, Problem::Unbalanced { excess: 4 }));
    // Dropping a return address to leave two routines at once is sound.
    assert_eq!(call("E80100, F4, 58, C3"), (Exit::Halt, None));
    // A RET that lands on code is only a suspect.
    let suspect = Finding { at: at(0x103), problem: Problem::Unbalanced { excess: 2 } };
    assert_eq!(call("680401, C3"), (Exit::Halt, Some(suspect)));
}

#[test]
fn each_register_knows_its_last_writer() {
    // INC BX; MUL BX; OR BX,BX; CMP CX,AX
    let mut cpu = load("43, F7E3, 09DB, 39C1");
    assert_eq!(cpu.run(&mut OpenBus, 4), Exit::Budget);
    assert_eq!(
        [BX, DX, CX].map(|register| cpu.last_writer(register)),
        [Some(at(0x100)), Some(at(0x101)), None]
    );
    assert_eq!(cpu.last_executed(), Some(at(0x105)));
}

#[test]
fn a_snapshot_brings_back_what_was_unset_and_drops_later_buffers() {
    let mut cpu = load("A30002");
    cpu.snapshot();
    cpu.declare_buffer("SI", at(0x200), 1, 16);
    assert!(matches!(run(&mut cpu), Exit::Finding(_)));
    cpu.restore();
    assert_eq!(
        (cpu.unset_in_memory(at(0x200), 2), cpu.written().count()),
        (Some(memory(0x200)), 0)
    );
    assert_eq!(run(&mut cpu), Exit::Halt);
    assert_eq!(cpu.written().collect::<Vec<_>>(), [0x10200, 0x10201]);
}
