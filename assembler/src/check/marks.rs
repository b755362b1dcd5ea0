//! Numbers against their marks, and unmarked jumps against where they land.

use rustc_hash::FxHashMap;

use super::{Checker, Claim, RENUMBER};
use crate::diagnostic::{Diagnostic, counted};
use crate::image::Image;
use crate::program::{Number, Role, Statement, TargetMark};
use crate::syntax::Scope;

/// One inserted line can make hundreds of numbers stale, and they all have the one cure.
const MAX_STALE_SHOWN: usize = 20;

impl Checker<'_> {
    pub(super) fn numbers(&mut self, claims: &[Claim], image: &Image) {
        let (program, layout) = (self.program, self.layout);
        let space = |index: usize| {
            program.file_of(index).is_included.then_some(program.statements[index].file)
        };
        let stale =
            claims.iter().filter(|claim| claim.shift != 0 && !self.is_guess[claim.statement]);
        let stale: FxHashMap<_, _> =
            stale.map(|claim| ((space(claim.statement), claim.address), claim)).collect();
        let is_jump = |statement: &Statement| {
            statement.instruction().is_some_and(|instruction| instruction.mnemonic.is_jump())
        };
        for (index, number, mark) in program.numbers_in(is_jump) {
            match mark {
                _ if self.report.is_full() => return,
                Some(mark) => self.marked(index, number, mark),
                None if number.role == Role::Jump && number.expr.is_numeric() => {
                    let claim = layout
                        .written(program, index, number.expr)
                        .and_then(|written| stale.get(&(space(index), written)));
                    self.unmarked_jump(index, number, claim.copied(), image);
                }
                None => {}
            }
        }
        if let more @ 1.. = self.stale_numbers.saturating_sub(MAX_STALE_SHOWN) {
            self.report.add(
                Diagnostic::error(
                    None,
                    format!(
                        "and {} stale",
                        counted(more, "more number") + if more == 1 { " is" } else { " are" }
                    ),
                )
                .help(RENUMBER),
            );
        }
    }

    fn stale(&mut self, error: Diagnostic) {
        self.contradictions += 1;
        self.stale_numbers += 1;
        if self.stale_numbers <= MAX_STALE_SHOWN {
            self.report.add(error.help(RENUMBER));
        }
    }

    fn marked(&mut self, index: usize, number: Number<'_>, mark: &TargetMark) {
        let (program, layout) = (self.program, self.layout);
        let Some(id) = mark.symbol else { return };
        let (symbol, scope) = (&program.names[id], layout.at(program, index));
        // Within an included file, number and name are compared as that file counts.
        let is_at_home = program.file_of(index).is_included
            && symbol.file == program.statements[index].file
            && number.expr.is_numeric();
        let (written, meant) = match is_at_home {
            true => (scope.evaluate(number.expr), layout.own_value(program, id)),
            false => (scope.number(number.expr), layout.value(program, id)),
        };
        let (Ok(written), Some(meant)) = (written, meant) else { return };
        let (written, meant) = (written as u16, meant.saturating_add(mark.offset.into()) as u16);
        if written != meant && !(symbol.moves && self.is_guess[symbol.statement]) {
            let name = &program.sources.text(mark.span)[1..];
            let error = Diagnostic::error(
                number.expr.span,
                format!("this is {written:04X}, but its mark {name} is {meant:04X}"),
            );
            self.stale(error.note(symbol.span, "defined here"));
        }
    }

    fn unmarked_jump(
        &mut self,
        index: usize,
        number: Number<'_>,
        stale: Option<&Claim>,
        image: &Image,
    ) {
        let (program, layout, span) = (self.program, self.layout, number.expr.span);
        if let Some(claim) = stale {
            let message = format!(
                "this goes to {:04X}, but the line that was there is now at {:04X}",
                claim.address,
                claim.actual()
            );
            return self.stale(
                Diagnostic::error(span, message)
                    .note(claim.span, "its comment has the old address"),
            );
        }
        let Ok(target) = layout.at(program, index).word(number.expr) else { return };
        if let Some(owner) = image.owner(target.into())
            && let (line, place) = (&program.statements[owner], layout.places[owner])
            && let prefixes = line.instruction().map_or(0, |instruction| instruction.prefixes.len())
            && line.is_instruction()
            && (place.address + prefixes as u32 + 1..place.end()).contains(&target.into())
            && !self.is_guess[owner]
        {
            self.contradictions += 1;
            let inside = Diagnostic::warning(
                span,
                format!("{target:04X} is in the middle of an instruction"),
            );
            self.report.add(inside.note(
                program.statements[owner].span,
                format!("this starts at {:04X}", place.address),
            ));
        }
    }
}
