//! Bytes that end up in no file: an error for code, a warning for the rest.

use super::Image;
use super::files::Write;
use super::owner::{self, UNSAVED};
use crate::diagnostic::{Diagnostic, Report, counted};
use crate::program::{Definition, Kind, Program};
use crate::syntax::Command;

pub(super) fn report(
    program: &Program,
    last_write: Option<&Write>,
    image: &mut Image,
    report: &mut Report,
) {
    let owners = &image.owners[..image.top];
    if owners.iter().fold(0, |all, owner| all | owner) & UNSAVED == 0 {
        return;
    }
    let left_out: Vec<(usize, usize)> = (owners.iter().enumerate())
        .filter(|(_, owner)| *owner & UNSAVED != 0)
        .filter_map(|(address, owner)| Some((address, owner::statement(*owner)?)))
        .collect();
    // A line with an error is given one byte, and may need none.
    let guesses =
        program.detailed().filter(|(_, statement)| matches!(statement.kind, Kind::Broken)).count();
    if left_out.len() <= guesses {
        return;
    }
    let is_code =
        |owner: usize| program.statements[owner].is_code() && !program.statements[owner].is_shown;
    let is_labelled = |owner: usize| {
        program.names.symbols.iter().any(|symbol| {
            matches!(symbol.definition, Definition::Label) && symbol.statement == owner
        })
    };
    let first_code = left_out.iter().find(|(_, owner)| is_code(*owner));
    let Some(&(address, owner)) = first_code.or(left_out.first()) else { return };
    let (span, count) = (program.statements[owner].span, counted(left_out.len(), "byte"));
    let found = match last_write {
        None => Diagnostic::error(
            span,
            format!("this is at {address:04X}, below 0100, where the file starts"),
        )
        .help(format!(
            "start at `a 100`, or set the length with `rcx` and write with `w {address:X}`"
        )),
        Some(write)
            if owner > write.statement
                && program.statements[owner].file == program.statements[write.statement].file =>
        {
            Diagnostic::error(span, "this comes after the last `w`, so it is in no file")
                .note(program.statements[write.statement].span, "the file is written here")
        }
        Some(write) if address < write.start => Diagnostic::error(
            program.statements[write.statement].span,
            format!("the file starts at {:04X}, and leaves out {count}", write.start),
        )
        .note(span, format!("this is at {address:04X}"))
        .help(format!(
            "write from there with `w {address:X}`, and set the length to {:X}",
            image.top.max(write.start + write.len) - address
        )),
        Some(write) => {
            let is_filled = |owner: usize| {
                matches!(program.statements[owner].command(), Some(Command::Fill(..)))
            };
            let last = left_out
                .iter()
                .rfind(|(_, owner)| !is_filled(*owner))
                .or(left_out.last())
                .map_or(address, |(last, _)| *last);
            let needed = (last + 1).saturating_sub(write.start);
            let sized_by = write.sized_by.filter(|_| first_code.is_some() || is_labelled(owner));
            (image.short_length, image.cuts_code) =
                (sized_by.map(|index| (index, needed as u32)), first_code.is_some());
            let at = program.statements[write.sized_by.unwrap_or(write.statement)].span;

            let how = if write.sized_by.is_some() {
                "set CX to"
            } else {
                "before `w`, add the lines `rcx` and"
            };
            Diagnostic::error(
                at,
                format!("the length is {:04X}, which cuts off {count}", write.len),
            )
            .note(span, "the file ends before this does")
            .help(format!("{how} {}{needed:X}", if guesses > 0 { "at least " } else { "" }))
        }
    };
    let is_empty = image.files.iter().all(|file| file.bytes.is_empty())
        && last_write.is_none_or(|write| write.sized_by.is_none());
    report.add(if first_code.is_some() || is_empty {
        found
    } else {
        Diagnostic { level: crate::Level::Warning, ..found }
    });
}
