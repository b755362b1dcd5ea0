//! Any bytes run as a program stop within the step limit, and the screen can then be drawn.

#![no_main]

use spellcom::diagnosis;
use spellcom::emulator::cpu::Model;
use spellcom::emulator::pc::{Buffers, Config, Pc};

const LIMIT: u64 = 5000;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&options, program)) = input.split_first() else { return };
    let is_on = |bit: u8| options >> bit & 1 == 1;
    let model = if is_on(0) { Model::I8088 } else { Model::I80186 };
    let mut pc = Pc::new(Config { model, checker: is_on(1) && is_on(2), ..Config::default() });
    if pc.load("FUZZ.COM", program, b" a*.b c:d").is_err() {
        return;
    }
    pc.type_keys(&"ab<Backspace><Enter><Up><Ctrl-C>".parse().unwrap());
    let mut host =
        Buffers { console: is_on(3), input: b"line\r\nmore".to_vec().into(), ..Buffers::default() };
    let stop = pc.run(&mut host, LIMIT);
    assert!(pc.cpu().steps() <= LIMIT);
    diagnosis::explain(&stop, &pc, None);
    if options >= 0xF0 {
        pc.last_screen().picture();
    }
});
