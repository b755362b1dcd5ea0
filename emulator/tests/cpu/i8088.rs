//! What the recordings of single instructions do not cover.

use spellcom_emulator::cpu::Reg16::*;
use spellcom_emulator::cpu::{Address, Cpu, Exit, Flags, Model};

use crate::machine::{
    self, OpenBus, Recorder, STACK_TOP, at, handler, interrupted_at, run, stacked,
};

/// PUSHF, POP AX, OR AH,1, PUSH AX, POPF. It ends at 0107.
const SET_TF: &str = "9C, 58, 80CC01, 50, 9D,";

#[track_caller]
fn after(code: &str) -> Cpu {
    machine::after(Model::I8088, code)
}

fn load(code: &str) -> Cpu {
    machine::load(Model::I8088, code)
}

#[test]
fn a_shift_by_cl_equals_that_many_shifts_by_one() {
    let mut cpu = load("");
    let mut outcome = |code: &[u8], value, count, flags| {
        cpu.write_bytes(at(0x100), &[code, &[0xF4]].concat());
        cpu.jump(at(0x100));
        cpu.set_word(AX, value);
        cpu.set_word(CX, count);
        cpu.set_flags(flags);
        assert_eq!(run(&mut cpu), Exit::Halt);
        (cpu.word(AX), cpu.flags())
    };
    for (wide, kind) in (0..2).flat_map(|wide| (0..8).map(move |kind| (wide, 0xC0 | kind << 3))) {
        for count in (1..36).chain([127, 255]) {
            for (value, flags) in
                [(0x8181, Flags::CF), (0x6A35, Flags::empty()), (0xC0DE, Flags::OF)]
            {
                let one_by_one = outcome(&[0xD0 + wide, kind, 0xE2, 0xFC], value, count, flags);
                assert_eq!(outcome(&[0xD2 + wide, kind], value, count, flags), one_by_one);
            }
        }
    }
}

#[test]
fn a_loop_ends_when_cx_reaches_zero_and_takes_zero_as_65536() {
    // MOV CX,3; INC AX; LOOP
    let cpu = after("B90300, 40, E2FD");
    assert_eq!((cpu.word(AX), cpu.word(CX), cpu.steps()), (3, 0, 8));
    assert_eq!(after("E2FE").steps(), 65537);
    // MOV CX,5; CMP AX,AX; LOOPE, and the same with OR SP,SP; LOOPNE
    assert_eq!(after("B90500, 39C0, E1FE").steps(), 8);
    assert_eq!(after("B90500, 09E4, E0FE").steps(), 8);
}

#[test]
fn rep_takes_odd_and_full_counts_and_wraps_in_its_segment() {
    // ES=3000; MOV DI,FFFD; MOV AX,1122; MOV CX,3; REP STOSW
    let cpu = after("B80030, 8EC0, BFFDFF, B82211, B90300, F3AB");
    assert_eq!(
        cpu.read_bytes(Address::new(0x3000, 0xFFFC), 8),
        [0, 0x22, 0x11, 0x22, 0x11, 0x22, 0x11, 0]
    );
    // ES=3000; DEC CX; DEC AX; REP STOSB
    let cpu = after("B80030, 8EC0, 49, 48, F3AA");
    assert_eq!(cpu.steps(), 5 + 0xFFFF);
    assert_eq!(cpu.read_bytes(Address::new(0x3000, 0xFFFE), 3), [0xFF, 0, 0xFF]);
}

#[test]
fn an_overlapping_rep_movs_repeats_its_pattern() {
    // MOV SI,200; MOV DI,202; MOV WORD [SI],0201; MOV CX,40; REP MOVSB
    let cpu = after("BE0002, BF0202, C7040102, B94000, F3A4");
    assert_eq!(cpu.read_bytes(at(0x200), 0x42), [1, 2].repeat(0x21));
}

#[test]
fn a_rep_that_overwrites_itself_still_finishes() {
    // MOV DI,108; MOV AL,90; MOV CX,20; REP STOSB
    let mut cpu = load("BF0801, B090, B92000, F3AA");
    cpu.write_byte(at(0x128), 0xF4);
    assert_eq!(run(&mut cpu), Exit::Halt);
    assert_eq!((cpu.word(CX), cpu.position()), (0, at(0x129)));
}

#[test]
fn words_and_code_wrap_in_their_segment_and_at_one_mebibyte() {
    // MOV WORD [FFFF],1234; MOV AX,[FFFF]
    let cpu = after("C706FFFF3412, A1FFFF");
    assert_eq!(
        (cpu.read_byte(at(0xFFFF)), cpu.read_byte(at(0)), cpu.word(AX)),
        (0x34, 0x12, 0x1234)
    );
    // DS=FFFF; MOV WORD [F],5678; MOV BX,[F]
    let cpu = after("48, 8ED8, C7060F007856, 8B1E0F00");
    assert_eq!((cpu.memory()[0xFFFFF], cpu.memory()[0], cpu.word(BX)), (0x78, 0x56, 0x5678));
    // MOV SP,1; PUSH CS; POP DX
    let cpu = after("BC0100, 0E, 5A");
    assert_eq!((cpu.read_byte(at(0)), cpu.word(DX)), (0x10, 0x1000));

    let mut cpu = load("");
    cpu.write_bytes(at(0xFFFE), &[0xB8, 0xCD, 0xAB, 0xF4]);
    cpu.jump(at(0xFFFE));
    assert_eq!((run(&mut cpu), cpu.word(AX), cpu.position()), (Exit::Halt, 0xABCD, at(2)));
}

#[test]
fn pop_cs_and_mov_cs_go_on_at_the_same_offset() {
    for code in ["B80020, 50, 0F", "B80020, 8EC8"] {
        let mut cpu = load(code);
        cpu.write_byte(Address::new(0x2000, 0x105), 0xF4);
        assert_eq!((run(&mut cpu), cpu.position()), (Exit::Halt, Address::new(0x2000, 0x106)));
    }
}

#[test]
fn wait_and_both_locks_change_nothing() {
    let cpu = after("9B, F0 40, F1 40");
    assert_eq!((cpu.word(AX), cpu.steps()), (2, 4));
}

#[test]
fn the_last_of_many_prefixes_counts() {
    // MOV AL,[100], behind twenty ES: and a CS:, with ES elsewhere
    let cpu = after(&format!("8EC0, {} 2E A00001", "26".repeat(20)));
    assert_eq!((cpu.word(AX), cpu.steps()), (0x8E, 3));
}

#[test]
fn a_register_where_memory_belongs_reuses_the_last_offset() {
    // MOV WORD [200],300; MOV WORD [202],1000; CMP AL,[200]
    let prelude = "C70600020003, C70602020010, 3A060002,";
    assert_eq!(after(&format!("{prelude} 8DD8")).word(BX), 0x200);
    let cpu = after(&format!("{prelude} C4D8"));
    assert_eq!((cpu.word(BX), cpu.word(ES)), (0x300, 0x1000));
    for (far, pushed) in [("FFE8", 0), ("FFD8", 4)] {
        let mut cpu = load(&format!("{prelude} {far}"));
        cpu.write_byte(at(0x300), 0xF4);
        assert_eq!(
            (run(&mut cpu), cpu.position(), cpu.word(SP)),
            (Exit::Halt, at(0x301), STACK_TOP - pushed)
        );
    }
}

#[test]
fn fe_pushes_jumps_and_calls_with_a_byte() {
    // MOV AX,1234; PUSH AH
    for push in ["FEF4", "FEFC"] {
        assert_eq!(stacked(&after(&format!("B83412, {push}")), 0), 0x12);
    }
    // MOV AL,20; CALL AL
    let mut cpu = load("B020, FED0");
    cpu.write_byte(at(0xFF20), 0xF4);
    assert_eq!((run(&mut cpu), cpu.position(), stacked(&cpu, 0)), (Exit::Halt, at(0xFF21), 0x04));
}

#[test]
fn a_divide_error_returns_past_the_division() {
    let cpu = after("90, D400");
    assert_eq!((interrupted_at(&cpu, 0), cpu.last_instruction()), (0x103, at(0x101)));
    assert_eq!(cpu.flags() & (Flags::ZF | Flags::PF | Flags::SF), Flags::ZF | Flags::PF);
    // Quotients of exactly -128 and -32768
    assert_eq!(interrupted_at(&after("B880FF, B301, F6FB"), 0), 0x107);
    assert_eq!(interrupted_at(&after("B80080, 99, 43, F7FB"), 0), 0x107);
}

#[test]
fn a_rep_prefix_negates_a_signed_product() {
    // MOV AL,3; MOV BL,5; REP IMUL BL
    assert_eq!(after("B003, B305, F3F6EB").word(AX).cast_signed(), -15);
}

#[test]
fn int_and_cli_clear_if() {
    let cpu = after("FB, CD21");
    assert!(!cpu.flags().contains(Flags::IF));
    assert_eq!((interrupted_at(&cpu, 0x21), stacked(&cpu, 2)), (0x103, Flags::IF.word()));
    assert!(!after("FB, FA").flags().contains(Flags::IF));
}

#[test]
fn the_trap_follows_the_instruction_after_the_one_that_sets_tf() {
    let cpu = after(&format!("{SET_TF} 43, 43"));
    assert_eq!((interrupted_at(&cpu, 1), cpu.word(BX)), (0x108, 1));
    assert!(!cpu.flags().contains(Flags::TF));
    assert_ne!(stacked(&cpu, 2) & Flags::TF.bits(), 0);
}

#[test]
fn the_trap_waits_out_a_segment_load_but_not_sti() {
    for (code, stop) in [("8E160002, 43, 43", 0x10C), ("1F, 43, 43", 0x109), ("FB, 43", 0x108)] {
        assert_eq!(interrupted_at(&after(&format!("{SET_TF} {code}")), 1), stop, "{code}");
    }
}

#[test]
fn the_trap_follows_each_repetition_and_the_popf_that_clears_tf() {
    let cpu = after(&format!("B90300, {SET_TF} F3AC"));
    assert_eq!((interrupted_at(&cpu, 1), cpu.word(CX)), (0x10A, 2));
    let cpu = after(&format!("53, {SET_TF} 9D"));
    assert_eq!((interrupted_at(&cpu, 1), stacked(&cpu, 2)), (0x109, Flags::empty().word()));
}

#[test]
fn the_trap_after_an_int_stops_at_the_start_of_its_handler() {
    let cpu = after(&format!("{SET_TF} CD21"));
    assert_eq!(Address::new(stacked(&cpu, 1), interrupted_at(&cpu, 1)), handler(0x21));
}

#[test]
fn interrupts_wait_one_instruction_after_sti_and_segment_loads() {
    // STI; NOP; STI; PUSH SS; POP SS; NOP; MOV ES,AX
    let mut cpu = load("FB, 90, FB, 16, 17, 90, 8EC0");
    let accepted = [(); 7].map(|()| {
        cpu.step(&mut OpenBus);
        cpu.accepts_interrupts()
    });
    assert_eq!(accepted, [false, true, true, true, false, true, false]);
}

#[test]
fn a_hardware_interrupt_pauses_a_rep() {
    let mut cpu = load("FB, B90900, F3AC");
    assert_eq!(cpu.run(&mut OpenBus, 5), Exit::Budget);
    cpu.interrupt(8);
    assert_eq!(
        (cpu.position(), stacked(&cpu, 0), cpu.accepts_interrupts()),
        (handler(8), 0x104, false)
    );
    cpu.return_from_interrupt();
    assert_eq!((run(&mut cpu), cpu.word(SI), cpu.accepts_interrupts()), (Exit::Halt, 9, true));
}

#[test]
fn ports_get_each_byte_and_the_exact_step() {
    // MOV AX,1234; OUT 80,AX; MOV DX,3DA; OUT DX,AL; IN AX,DX
    let (mut cpu, mut ports) = (load("B83412, E780, BADA03, EE, ED"), Recorder::default());
    assert_eq!(cpu.run(&mut ports, 100), Exit::Halt);
    let writes = [(0x80, Some(0x34), 1), (0x81, Some(0x12), 1), (0x3DA, Some(0x34), 3)];
    assert_eq!(ports.0, [&writes[..], &[(0x3DA, None, 4), (0x3DB, None, 4)]].concat());
}
