//! No input makes any stage panic, and every span can be shown.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use spellcom_assembler::{Dialect, Prompt, Renumbered, Script, Source};

use crate::{assemble, bytes, cases, no_includes, seeded};

const PIECES: &[&str] = &[
    "\n",
    "\n",
    "\n",
    "\r\n",
    " ",
    "\t",
    ",",
    ";",
    ":",
    "[",
    "]",
    "(",
    ")",
    "+",
    "-",
    "*",
    "/",
    "$",
    "\"",
    "'",
    ".",
    "=",
    ">",
    "<",
    "^",
    "@",
    "#",
    "a",
    "e",
    "f",
    "m",
    "l",
    "w",
    "n",
    "r",
    "u",
    "d",
    "g",
    "q",
    "cx",
    "100",
    "0",
    "FFFF",
    "105",
    "1A2B:0100",
    "0n",
    "7FFFFFFFFFFFFFFF",
    "B4 02",
    "X",
    "X:",
    " :X",
    " >X",
    " >-",
    "#define X ",
    "#include \"x\"",
    "mov",
    "jmp",
    "jz",
    "db",
    "dw",
    "bx",
    "es:",
    "far",
    "st(",
    "rep",
    "echo",
    "é",
    "\u{a0}",
    "“",
    "–",
    "\u{feff}",
    "\x1A",
    "```",
    "<ENTER>",
    ";@dialect ",
    ";@test ",
    "ms4",
];

fn try_everything(text: &[u8]) {
    let assembly = assemble(text, Dialect::Classic);
    let renumbered = Renumbered::new(vec![Source::new("test.dbg", text)], None, &mut no_includes);
    for assembly in [&assembly, &renumbered.assembly] {
        assert_eq!(
            assembly.has_errors(),
            assembly.files().is_empty(),
            "{:?}",
            assembly.diagnostics()
        );
        for diagnostic in assembly.diagnostics() {
            let spans =
                diagnostic.span.into_iter().chain(diagnostic.notes.iter().map(|(span, _)| *span));
            assert!(
                spans
                    .map(|span| assembly.sources().locate(span))
                    .all(|at| at.text.get(at.range).is_some())
            );
        }
    }
    if !assembly.has_errors() {
        let script = assembly.export("TEST.COM");
        assert_eq!(
            bytes(&assemble(script.clone(), Dialect::Classic)),
            bytes(&assembly),
            "{}",
            String::from_utf8_lossy(&script)
        );
    }
    let _ = Script::new(Source::new("test.dbg", text));
    for line in String::from_utf8_lossy(text).lines() {
        let prompt = Prompt::new(Dialect::FreeDos).with(line, 0x100);
        let _ = (prompt.command(), prompt.assemble(), prompt.as_bytes());
    }
}

fn samples() -> Vec<Vec<u8>> {
    cases("field", "txt")
        .into_iter()
        .chain(cases("debug-reference/scripts", "dbg"))
        .map(|case| std::fs::read(case).unwrap())
        .collect()
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_bytes(text in proptest::collection::vec(1..=255u8, 0..100)) {
        try_everything(&text);
    }

    #[test]
    fn any_jumble_of_the_language(pieces in proptest::collection::vec(select(PIECES), 0..40)) {
        try_everything(pieces.concat().as_bytes());
    }

    #[test]
    fn any_damage_to_a_real_listing(mut text in select(samples()), edits in proptest::collection::vec((any::<Index>(), 0..4usize, select(PIECES)), 1..4)) {
        for (place, cut, piece) in edits {
            let start = place.index(text.len());
            text.splice(start..text.len().min(start + cut), piece.bytes());
        }
        try_everything(&text);
    }
}
