//! Checked calls of STR2SEED, by the command and by the library.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use spellcom::Build;
use spellcom::Reg16::{AX, SI};

use crate::measure::{Bench, job, row, verdict};

const CALLS: usize = 100_000;

fn rate(work: &str, time: Duration) {
    let rate = CALLS as f64 / time.as_secs_f64();
    row(
        work,
        &format!("{:.0},000 calls a second", rate / 1000.0),
        "",
        "",
        &verdict("100,000".into(), rate >= 100_000.0),
    );
}

pub fn run(bench: &Bench) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let spells: Vec<String> = (0..CALLS)
        .map(|_| (0..random.usize(1..12)).map(|_| random.alphanumeric()).collect())
        .collect();
    let program = Build::new().library("str2seed.dbg").build()?;
    let mut machine = program.machine()?;
    let (mut seeds, mut least) = (Vec::new(), Duration::MAX);
    for _ in 0..5 {
        let started = Instant::now();
        let call = |spell: &String| {
            Ok(machine.reset().call("STR2SEED").buffer(SI, format!("{spell}\0\0")).run()?.word(AX))
        };
        seeds = black_box(spells.iter().map(call).collect::<Result<Vec<u16>>>()?);
        least = least.min(started.elapsed());
    }
    rate("The Rust API, checker on", least);

    let tests = spells
        .iter()
        .zip(seeds)
        .map(|(spell, seed)| format!(";@test STR2SEED SI=\"{spell}\",0,0 => AX={seed:X}\n"));
    bench.write("tests.dbg", tests.collect::<String>() + "#include \"str2seed.dbg\"\n")?;
    let [command] = bench.time(5, [job("spellcom test tests.dbg")])?;
    rate("`test`, whole process", command.cpu);
    Ok(())
}
