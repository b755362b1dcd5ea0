//! The profiler and its cycle model.

use spellcom_emulator::cpu::{Address, Cpu, Exit, Model, Tally};

use crate::machine::{OpenBus, at, load, run};
use crate::vectors::{self, Case};

fn profile(code: &str) -> Vec<Tally> {
    let mut cpu = load(Model::I8088, code);
    cpu.enable_profile();
    assert_eq!(run(&mut cpu), Exit::Halt);
    cpu.profile()
}

#[test]
fn an_instruction_takes_the_longer_of_its_clocks_and_its_bus_time() {
    for (code, cycles) in [
        // MOV AX,BX has 2 clocks, but two bytes to fetch.
        ("89D8", 8),
        // ADD [BX+SI],AX: 16 clocks, 7 for the address and 4 for each of two words.
        ("0100", 31),
        // SHL AX,CL by 5: 8 clocks and 4 a bit.
        ("B105, D3E0", 28),
        // REP MOVSW 3 times: 9 clocks, then 17 and two words each.
        ("B103, F3A5", 84),
    ] {
        assert_eq!(profile(code).iter().rev().nth(1).unwrap().cycles, cycles, "{code}");
    }
}

#[test]
fn a_loop_is_counted_by_instruction_and_by_outcome() {
    // MOV CX,3; LOOP, taken twice for 17, and then 8 to fetch
    assert_eq!(profile("B90300, E2FE")[1], Tally { at: at(0x103), count: 3, cycles: 42 });
}

/// The model's figure, unless the case is a divide error, which the model does not foresee.
fn estimate(cpu: &mut Cpu, case: &Case) -> Option<u64> {
    case.load(cpu);
    let mut cycles = 0;
    case.for_each_step(cpu, |cpu| {
        cycles += u64::from(cpu.next_cycles_on_8086().unwrap());
        cpu.step(&mut OpenBus);
    });
    let divides = case.0["name"].as_str().unwrap().contains("div");
    (!divides || cpu.position() != Address::new(0, 0x400)).then_some(cycles)
}

#[test]
#[ignore = "reads ../shared"]
fn the_model_is_close_to_a_real_8086() {
    let mut cpu = Cpu::new(Model::I8088);
    let mut errors = Vec::new();
    println!("opcode  real  model  error of the mean  mean error of a case");
    for (opcode, cases) in vectors::opcodes("8086") {
        let pair =
            |case| Some((estimate(&mut cpu, case)? as f64, case.0["cycles"].as_f64().unwrap()));
        let pairs: Vec<_> = cases.iter().filter_map(pair).collect();
        let mean =
            |of: fn(&(f64, f64)) -> f64| pairs.iter().map(of).sum::<f64>() / pairs.len() as f64;
        let (model, real) = (mean(|pair| pair.0), mean(|pair| pair.1));
        let error = 100.0 * mean(|pair| (pair.0 - pair.1).abs()) / real;
        println!(
            "{opcode:5} {real:6.1} {model:6.1} {:+17.1}% {error:20.1}%",
            100.0 * (model - real) / real
        );
        errors.push((error, opcode));
    }
    errors.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (median, worst) = (errors[errors.len() / 2].0, errors.last().unwrap());
    let mean = errors.iter().map(|error| error.0).sum::<f64>() / errors.len() as f64;
    println!(
        "{} opcodes: mean {mean:.1}%, median {median:.1}%, worst {:.1}% ({})",
        errors.len(),
        worst.0,
        worst.1
    );
    assert!(mean < 2.5 && worst.0 < 13.0);
}
