//! `--map`: what is where.

use std::collections::BTreeMap;
use std::fmt::Write;

use spellcom::assembler::{Assembly, Name};
use spellcom::report::printable;

const SEGMENT_END: usize = 0x10000;

/// Each label with the bytes up to the next, each free gap, and then the constants.
pub fn render(assembly: &Assembly) -> String {
    let (labels, constants): (Vec<Name<'_>>, Vec<Name<'_>>) =
        assembly.names().partition(|name| name.is_label);
    let is_placed = |address: usize| assembly.line_at(address as u16).is_some();
    let start = assembly.lines().map(|line| usize::from(line.address)).fold(0x100, usize::min);
    let mut rows: BTreeMap<usize, Vec<Name<'_>>> = BTreeMap::new();
    rows.extend(
        (start..SEGMENT_END)
            .filter(|&at| at == start || is_placed(at) != is_placed(at - 1))
            .map(|at| (at, Vec::new())),
    );
    labels.into_iter().for_each(|label| rows.entry(label.value as usize).or_default().push(label));

    let place = |span| {
        let at = assembly.sources().locate(span);
        printable(&format!("{}:{}", at.file, at.line))
    };
    let mut text = String::from("Address  Size  Name\n");
    let ends = rows.keys().copied().skip(1).chain([SEGMENT_END]);
    for ((&address, labels), end) in rows.iter().zip(ends) {
        let mut row = |name: &str, place: &str| {
            writeln!(
                text,
                "{}",
                format!(
                    "{address:04X}    {:5}  {name:24} {place}",
                    format!(" {:04X}", end - address)
                )
                .trim_end()
            )
        };
        let _ = labels.iter().try_for_each(|label| row(label.name, &place(label.span)));
        let _ = match assembly.line_at(address as u16) {
            None if address < SEGMENT_END => row("(free)", ""),
            Some(line) if labels.is_empty() => row("(no name)", &place(line.span)),
            _ => Ok(()),
        };
    }
    if !constants.is_empty() {
        text.push_str("\nValue          Name\n");
    }
    for constant in constants {
        let sign = if constant.value < 0 { "-" } else { "" };
        let _ = writeln!(
            text,
            "{:14} {:24} {}",
            format!("{sign}{:04X}", constant.value.unsigned_abs()),
            constant.name,
            place(constant.span)
        );
    }
    text
}
