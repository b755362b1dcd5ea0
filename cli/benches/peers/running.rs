//! `run` beside DOSBox's dynamic core, and its slower ways beside `run`.

use std::fs;
use std::path::Path;

use anyhow::Result;
use spellcom::Build;

use crate::measure::{Bench, STDIN, STDOUT, faster, job, row, shown, verdict, within};

const PROGRAMS: [&str; 4] = ["crc", "fib", "selfmod", "sieve"];
const DOSBOX: &str = "\
[render]\nframeskip=10\nscaler=none\n\
[cpu]\ncore=dynamic\ncycles=fixed 2000000\n\
[mixer]\nnosound=true\n[midi]\nmpu401=none\nmididevice=none\n\
[sblaster]\nsbtype=none\noplmode=none\n[speaker]\npcspeaker=false\ntandy=off\ndisney=false\n\
[autoexec]\nmount c .\nc:\nGUEST.COM > OUT.TXT\nexit\n";

/// Prints a million characters, one call each.
const PRINTER: &str = "mov bx,0n1000\nROW: mov cx,0n1000\nONE: mov ah,2\nmov dl,'x'\nint 21\nloop ONE\ndec bx\njnz ROW\nret";
/// Writes 64 MiB to a file.
const WRITER: &str = "mov ah,3c\nxor cx,cx\nmov dx,NAME\nint 21\nxchg bx,ax\nmov si,800\nMORE: mov ah,40\nmov cx,8000\nint 21\ndec si\njnz MORE\nret\nNAME: db 'BIG.DAT',0";

fn recorded(name: &str, extension: &str) -> Result<Vec<u8>> {
    Ok(fs::read(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/run/programs")
            .join(name)
            .with_extension(extension),
    )?)
}

pub fn run(bench: &Bench) -> Result<()> {
    bench.write("dosbox.conf", DOSBOX)?;
    // DOSBox's start-up is a wait by the clock, so these rows are all by the clock.
    let race = |name: &str| {
        bench.write("GUEST.COM", recorded(name, "com")?)?;
        let output = recorded(name, "out")?;
        let [ours, theirs] = bench.time(
            3,
            [
                job("spellcom run GUEST.COM").leaves(STDOUT, output.clone()),
                job("dosbox -conf dosbox.conf").leaves("OUT.TXT", output),
            ],
        )?;
        anyhow::Ok((ours.wall, theirs.wall))
    };
    let (our_start, their_start) = race("hello")?;
    let (mut whole, mut steady) = (1.0, 1.0);
    for name in PROGRAMS {
        let (ours, theirs) = race(name)?;
        whole *= theirs.div_duration_f64(ours);
        steady *= faster(
            &format!("`run` {name}, less start-up"),
            ours - our_start,
            ("DOSBox", theirs - their_start),
            Some(1.0),
        );
    }
    for (work, product, target) in [("less start-up", steady, 2.0), ("whole process", whole, 3.0)] {
        let mean = product.powf(1.0 / PROGRAMS.len() as f64);
        row(
            &format!("`run`, {work}, geometric mean"),
            "",
            "DOSBox",
            &format!("{mean:.2}x as fast"),
            &verdict(format!("{target}x"), mean >= target),
        );
    }
    start_up(bench)?;
    observed(bench)?;
    output(bench)
}

fn start_up(bench: &Bench) -> Result<()> {
    bench.write("HELLO.COM", recorded("hello", "com")?)?;
    let [nothing, _, hello, spell] = bench.time(
        300,
        [
            job("true"),
            job("spellcom"),
            job("spellcom run HELLO.COM").leaves(STDOUT, recorded("hello", "out")?),
            job("spellcom run SPELL.COM Hello"),
        ],
    )?;
    within("`run` hello", hello.cpu, ("`true`", nothing.cpu), 2.0);
    within("`run SPELL.COM Hello`", spell.cpu, ("`true`", nothing.cpu), 2.0);
    Ok(())
}

/// Each row is the program on which that way of running is furthest behind.
fn observed(bench: &Bench) -> Result<()> {
    let mut times = Vec::new();
    for name in PROGRAMS {
        bench.write("GUEST.COM", recorded(name, "com")?)?;
        let lines = [
            "spellcom run GUEST.COM",
            "spellcom run --strict GUEST.COM",
            "spellcom run --profile GUEST.COM",
            "spellcom debug GUEST.COM",
        ];
        times.push((
            name,
            bench.time(2, lines.map(|line| job(line).given(STDIN, "g\n")))?.map(|cost| cost.cpu),
        ));
    }
    for (column, work) in (1..).zip(["`run --strict`", "`run --profile`", "`g` in `debug`"]) {
        times.sort_by(|(_, a), (_, b)| {
            b[column].div_duration_f64(b[0]).total_cmp(&a[column].div_duration_f64(a[0]))
        });
        let (name, worst) = times[0];
        within(&format!("{work}, at worst ({name})"), worst[column], ("`run`", worst[0]), 5.0);
    }
    Ok(())
}

fn output(bench: &Bench) -> Result<()> {
    let guest = |listing: &str| {
        anyhow::Ok(
            job("spellcom run GUEST.COM")
                .given("GUEST.COM", Build::new().text("guest", listing).build()?.bytes()),
        )
    };
    let [printer, writer, picture] = bench.time(
        5,
        [
            guest(PRINTER)?.leaves(STDOUT, vec![b'x'; 1_000_000]),
            guest(WRITER)?,
            job("spellcom run --screenshot card.png SPELL.COM Hello"),
        ],
    )?;
    row("A million characters by INT 21h/02", &shown(printer.cpu), "", "", "");
    row("64 MiB to a file", &shown(writer.cpu), "", "", "");
    row("SPELL.COM with `--screenshot`", &shown(picture.cpu), "", "", "");
    Ok(())
}
