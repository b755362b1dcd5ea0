//! Notices a listing that was written for another DEBUG.

use super::{Checked, Claim};
use crate::diagnostic::{Diagnostic, Report};
use crate::isa::Dialect;
use crate::layout::Layout;
use crate::program::Program;

/// The error to give, if the listing's numbers contradict the dialect in force and fit another.
pub fn other_dialect(program: &Program, checked: &Checked) -> Option<Diagnostic> {
    if !checked.may_be_in_other_dialect() {
        return None;
    }
    let ours = &checked.layout;
    Dialect::ALL.into_iter().filter(|other| *other != program.dialect).find_map(|other| {
        let theirs = Layout::new(program, other);
        let differs = |index: &usize| ours.places[*index].size != theirs.places[*index].size && !ours.code(program, *index).is_empty();
        let index = (0..program.statements.len()).find(differs)?;
        let sizes = [ours, &theirs].map(|layout| layout.places[index].size);
        let refit = Checked::new(program, theirs, Report::default());
        (refit.contradictions == 0 && refit.report.errors() == 0).then(|| {
            let message = format!("this listing's addresses do not fit the {} dialect, but they fit {other}", program.dialect);
            let why = format!("this line's size is {} in {} and {} in {other}; use `--dialect {other}`, or add a line `;@dialect {other}`", sizes[0], program.dialect, sizes[1]);
            Diagnostic::error(program.statements[index].span, message).help(why)
        })
    })
}

impl Checked {
    pub fn may_be_in_other_dialect(&self) -> bool {
        self.contradictions > 0 && !shows_an_insertion(&self.claims, &self.layout)
    }
}

/// Whether the first stale comment follows on exactly from the last right one. The line between
/// them is then new, and another dialect could only fit by chance.
pub fn shows_an_insertion(claims: &[Claim], layout: &Layout) -> bool {
    let first_stale = claims.windows(2).find(|pair| pair[1].shift != 0);
    first_stale.is_some_and(|pair| {
        pair[0].shift == 0 && pair[1].address == layout.places[pair[0].statement].end()
    })
}
