//! Where a run stops, and code that changes under it.

use spellcom_emulator::cpu::Reg16::*;
use spellcom_emulator::cpu::{Cpu, Exit, Model};

use crate::machine::{self, OpenBus, at, handler, run};

fn load(code: &str) -> Cpu {
    machine::load(Model::I8088, code)
}

#[test]
fn a_service_is_a_step_that_executes_nothing() {
    let mut cpu = load("40, CD21, 40");
    cpu.set_service_area(handler(0).linear()..handler(255).linear());
    assert_eq!(run(&mut cpu), Exit::Service { linear: handler(0x21).linear() });
    assert_eq!(
        (cpu.steps(), cpu.position(), cpu.last_instruction()),
        (3, handler(0x21), at(0x101))
    );
    cpu.add_service_area(at(0x104).linear()..at(0x105).linear());
    cpu.return_from_interrupt();
    assert_eq!((run(&mut cpu), cpu.word(AX)), (Exit::Service { linear: at(0x104).linear() }, 2));
}

#[test]
fn a_breakpoint_stops_each_arrival_but_not_a_start() {
    let mut cpu = load("40, 43, EBFC");
    assert_eq!(cpu.run(&mut OpenBus, 3000), Exit::Budget);
    cpu.set_breakpoints(&[at(0x100).linear()]);
    for steps in [3003, 3006] {
        assert_eq!((run(&mut cpu), cpu.steps()), (Exit::Breakpoint, steps));
    }
}

#[test]
fn a_breakpoint_stops_the_return_from_a_service() {
    let mut cpu = load("CD21, 40");
    cpu.set_service_area(handler(0).linear()..handler(255).linear());
    cpu.set_breakpoints(&[at(0x102).linear()]);
    assert!(matches!(run(&mut cpu), Exit::Service { .. }));
    cpu.return_from_interrupt();
    assert_eq!((run(&mut cpu), cpu.word(AX)), (Exit::Breakpoint, 0));
}

#[test]
fn rom_takes_no_writes() {
    // DEC AX; MOV [1FF],AX; MOV DI,200; MOV CL,40; REP STOSB
    let mut cpu = load("48, A3FF01, BF0002, B140, F3AA");
    cpu.write_byte(at(0x201), 7);
    cpu.protect(at(0x200).linear()..at(0x202).linear());
    cpu.write_bytes(at(0x1FE), &[9; 3]);
    assert_eq!(run(&mut cpu), Exit::Halt);
    assert_eq!(cpu.read_bytes(at(0x1FE), 5), [9, 0xFF, 0, 7, 0xFF]);
}

#[test]
fn a_segment_full_of_prefixes_keeps_to_the_limit() {
    let mut cpu = load("");
    cpu.write_bytes(at(0), &[0x2E; 0x10000]);
    assert_eq!((cpu.run(&mut OpenBus, 10_000), cpu.steps()), (Exit::Budget, 10_000));
}

#[test]
fn the_next_instruction_runs_as_it_was_just_rewritten() {
    // Each turns the INC AX at its end into INC BX, and then runs it.
    for code in [
        "C606050143, 40",
        "B8100F, 8ED8, C606 0A10 43, 40",
        "BF0901, B043, B101, F3AA, 40",
        "BA9043, BC0901, 52, 90, 40",
    ] {
        let cpu = machine::after(Model::I8088, code);
        assert_eq!(cpu.word(BX), 1, "{code}");
    }
}

#[test]
fn a_loop_may_rewrite_its_numbers_and_opcodes_for_ever() {
    // MOV CX,1000; ADD AX,0; INC WORD [104]; XOR BYTE [10F],8; INC BX (or DEC BX); LOOP
    let cpu = machine::after(Model::I8088, "B90010, 050000, FF060401, 80360F0108, 43, E2F1");
    assert_eq!((cpu.word(AX), cpu.word(BX)), ((0..0x1000u32).sum::<u32>() as u16, 0));
}

#[test]
fn the_host_may_rewrite_code_that_has_run() {
    let mut cpu = load("");
    for number in 0..10 {
        cpu.write_bytes(at(0x100), &[0xB8 + number % 4, number, 0, 0xF4]);
        cpu.jump(at(0x100));
        assert_eq!(run(&mut cpu), Exit::Halt);
        assert_eq!(cpu.word([AX, CX, DX, BX][usize::from(number % 4)]), u16::from(number));
    }
}

#[test]
fn more_code_than_the_cache_holds_still_runs() {
    // Each segment is 65,000 INC AX and a far jump to the next.
    let mut cpu = load("EA00000020");
    for segment in (0x2000..0x8000u16).step_by(0x1000) {
        let [low, high] = (segment + 0x1000).to_le_bytes();
        let code = [vec![0x40; 65_000], vec![0xEA, 0, 0, low, high]].concat();
        cpu.write_bytes(spellcom_emulator::cpu::Address::new(segment, 0), &code);
    }
    assert_eq!(cpu.run(&mut OpenBus, 1 + 6 * 65_001), Exit::Budget);
    assert_eq!((cpu.word(AX), cpu.word(CS)), ((6 * 65_000) as u16, 0x8000));
}

#[test]
fn rewritten_code_sees_the_flags_that_the_old_code_would_have_overwritten() {
    // DEC AX and ADD AX,1 set CF. Then MOV, STOSB or PUSH turns XOR BX,BX into ADC BX,BX.
    for code in [
        "48, 050100, C606090111, 31DB",
        "BF0A01, 48, 050100, B011, AA, 31DB",
        "BC0D01, BA11DB, 48, 050100, 52, 31DB",
    ] {
        assert_eq!(machine::after(Model::I8088, code).word(BX), 1, "{code}");
    }
}

#[test]
fn a_jump_that_has_run_finds_its_target_rewritten() {
    // XOR AX,AX; JZ 180
    let mut cpu = load("31C0, 747C");
    for opcode in [0x43, 0x43, 0x43, 0x41] {
        cpu.write_bytes(at(0x180), &[opcode, 0xF4]);
        cpu.jump(at(0x100));
        assert_eq!(run(&mut cpu), Exit::Halt);
    }
    assert_eq!((cpu.word(BX), cpu.word(CX)), (3, 1));
}

#[test]
fn one_instruction_may_keep_changing_both_its_opcode_and_its_number() {
    // MOV CX,100; ADD (or SUB) AX,0; INC WORD [104]; XOR BYTE [103],28; LOOP
    let cpu = machine::after(Model::I8088, "B90001, 050000, FF060401, 8036030128, E2F2");
    assert_eq!(cpu.word(AX).cast_signed(), -0x80);
}
