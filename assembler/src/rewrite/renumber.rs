//! Brings a numbered listing up to date after an edit, and changes no other byte.
//!
//! The address comments say where each line used to be. Marked numbers and jumps are tied to
//! their lines, the program is laid out again, and the new numbers are written over the old.

use std::sync::Arc;

use crate::assembly::Assembly;
use crate::check::{
    Checked, Claim, claims, grown_over, other_dialect, unencodable, unmarked_address,
};
use crate::diagnostic::{Diagnostic, Report};
use crate::image::Image;
use crate::isa::Dialect;
use crate::layout::{Follow, Layout, OldAddresses, Place, Region};
use crate::program::{Detail, Program, Role, read};
use crate::source::{Includes, Source, Span};
use crate::syntax::{Node, Scope};

/// What `renumber` made of some listings.
#[derive(Debug)]
pub struct Renumbered {
    /// The program as it is after the changes; or before them, if errors stopped them.
    pub assembly: Assembly,
    /// Empty if `assembly` has errors.
    pub changes: Vec<Change>,
}

/// A listing that has to change.
#[derive(Debug)]
pub struct Change {
    /// Its [`Source::name`].
    pub name: String,
    /// Its [`Source::identity`].
    pub identity: String,
    /// The whole new file.
    pub bytes: Vec<u8>,
    /// How many numbers differ.
    pub count: usize,
}

impl Renumbered {
    /// Renumbers `listings`, but not the files that they include.
    pub fn new(
        listings: Vec<Source>,
        dialect: Option<Dialect>,
        includes: &mut dyn Includes,
    ) -> Renumbered {
        let unchanged = |assembly| Renumbered { assembly, changes: Vec::new() };
        let listings: Vec<Arc<Source>> = listings.into_iter().map(Arc::new).collect();
        let mut report = Report::default();
        let program = read(listings.clone(), dialect, Detail::Operands, includes, &mut report);
        let checked =
            Checked::new(&program, Layout::new(&program, program.dialect), report.clone());
        let is_current = checked.contradictions == 0 && checked.image.short_length.is_none();
        let is_unsure = || {
            report.errors() > 0
                || unencodable(&program, &checked.layout)
                || !program.is_dialect_stated && other_dialect(&program, &checked).is_some()
        };
        if is_current || is_unsure() {
            return unchanged(Assembly::conclude(program, checked, report));
        }
        let Checked { layout, image, claims: stale, .. } = checked;
        let claims = if stale.is_empty() { claims(&program, &layout) } else { stale };
        let (layout, edits) = renumber(&program, layout, &claims, &mut report);
        if report.errors() > 0 {
            return unchanged(Assembly::with_report(program, layout, image, report));
        }
        let (mut changes, mut rewritten) = (Vec::new(), Vec::new());
        for listing in &listings {
            let (text, count) = apply(&program, listing, &edits);
            let bytes = listing.save(&text);
            rewritten
                .push(Source::new(listing.name(), bytes.clone()).identified_by(listing.identity()));
            changes.extend((count > 0).then(|| Change {
                name: listing.name().into(),
                identity: listing.identity().into(),
                bytes,
                count,
            }));
        }
        drop((program, layout, image));
        // Only a listing that builds is worth saving.
        let assembly = Assembly::new(rewritten, dialect, includes);
        if assembly.has_errors() { unchanged(assembly) } else { Renumbered { assembly, changes } }
    }
}

/// A number in the text, and the value that it should have.
struct Edit {
    span: Span,
    value: u32,
    /// It is an address comment that shows only three digits of four.
    is_cut: bool,
}

fn renumber(
    program: &Program,
    mut layout: Layout,
    claims: &[Claim],
    report: &mut Report,
) -> (Layout, Vec<Edit>) {
    let is_ours = |index: usize| !program.file_of(index).is_included;
    let old = old_addresses(program, &layout, claims);
    let numbers: Vec<_> = (program.numbers().filter(|(index, ..)| is_ours(*index)))
        .filter_map(|(index, number, mark)| {
            Some((index, number, mark, layout.written(program, index, number.expr)?))
        })
        .filter(|(_, _, mark, _)| !mark.is_some_and(|mark| mark.name.is_none()))
        .collect();
    for &(_, number, mark, written) in &numbers {
        let follow = match (mark.and_then(|mark| Some((mark.symbol?, mark.offset))), number.role) {
            (Some((symbol, offset)), _) => Some(Follow::Symbol(symbol, offset.into())),
            (None, Role::Jump) => old
                .at(None, written)
                .find(|region| region.is_sure)
                .map(|region| region.follow(written)),
            _ => None,
        };
        layout.follows.extend(follow.map(|follow| (number.expr.span.start, follow)));
    }
    layout.settle(program);
    let image = Image::new(program, &layout, &mut Report::default());
    let now = std::cell::LazyCell::new(|| {
        let code =
            (0..program.statements.len()).filter(|&index| program.statements[index].is_code());
        code.map(|index| (layout.places[index], index)).fold(
            vec![None; 0x10000],
            |mut lines, (place, index)| {
                lines
                    .iter_mut()
                    .take(place.end() as usize)
                    .skip(place.address as usize)
                    .for_each(|line| *line = line.or(Some(index)));
                lines
            },
        )
    });
    let mut has_moved = vec![true; program.statements.len()];
    old.regions()
        .filter(|region| !region.has_moved(&layout))
        .for_each(|region| has_moved[region.statement] = false);

    let mut edits = Vec::new();
    for &(index, number, mark, written) in &numbers {
        let (span, is_marked) = (number.expr.span, mark.is_some_and(|mark| mark.symbol.is_some()));
        let regions = old.at(None, written);
        let moved = regions.clone().find(|region| region.has_moved(&layout));
        match (number.role, moved) {
            _ if is_marked => {}
            (Role::Jump, Some(region)) if !region.is_sure || regions.clone().count() > 1 => {
                report.add(lost_target(program, span, written, region))
            }
            (Role::Word, _) if number.expr.is_numeric() => {
                // Just past the end is where a buffer goes.
                let before = || {
                    written.checked_sub(1).and_then(|last| {
                        old.at(None, last).find(|region| {
                            region.has_moved(&layout)
                                && image
                                    .owner(layout.places[region.statement].end() as usize)
                                    .is_none()
                        })
                    })
                };
                if let Some(region) =
                    moved.or_else(|| regions.clone().count().eq(&0).then(before).flatten())
                {
                    report.add(unmarked_address(program, span, written, region));
                }
            }
            (Role::Place, _)
                if program.statements[index].places_bytes()
                    || program.statements[index].origin as usize == index =>
            {
                let is_other_block = |line: &usize| {
                    program.statements[*line].origin as usize != index
                        && layout.places[program.statements[*line].origin as usize].address
                            < written
                };
                if let Some(line) = now[written as usize]
                    .filter(|line| has_moved[*line] && is_ours(*line) && is_other_block(line))
                {
                    report.add(grown_over(program, span, written, line));
                }
            }
            _ => {}
        }
        let value = layout.at(program, index).word(number.expr).map_or(written, u32::from);
        match number.expr.node {
            _ if value == written => {}
            Node::Number(_) => edits.push(Edit { span, value, is_cut: false }),
            _ => report.add(Diagnostic::error(
                span,
                format!("this should now be {value:04X}, but only a plain number can be rewritten"),
            )),
        }
    }
    for claim in claims.iter().filter(|claim| is_ours(claim.statement)) {
        let value = layout.places[claim.statement].address;
        let is_cut = claim.span.range().len() == 3 && claim.address > 0xFFF;
        edits.extend((value != claim.address).then_some(Edit { span: claim.span, value, is_cut }));
    }
    if let Some((index, value)) = image.short_length {
        let length = program.statements[index]
            .numbers()
            .find(|number| matches!(number.expr.node, Node::Number(_)));
        edits.extend(length.map(|number| Edit { span: number.expr.span, value, is_cut: false }));
    }
    edits.sort_by_key(|edit| edit.span);
    edits.dedup_by_key(|edit| edit.span);
    drop(now);
    (layout, edits)
}

fn lost_target(program: &Program, span: Span, target: u32, near: &Region) -> Diagnostic {
    let cause = if near.is_sure {
        "more than one line claims that address"
    } else {
        "no address comment says which line was there"
    };
    Diagnostic::error(span, format!("cannot tell where {target:04X} has gone: {cause}"))
        .note(program.statements[near.statement].span, "it was near this line")
        .help(
            "end the comment of the line that you mean with `:NAME`, and this line's with `>NAME`",
        )
}

/// Where the listings' lines were before the edit, as far as their comments tell.
fn old_addresses(program: &Program, layout: &Layout, claims: &[Claim]) -> OldAddresses {
    let mut shifts = vec![None; program.statements.len()];
    claims.iter().for_each(|claim| shifts[claim.statement] = Some(claim.shift));
    // A stale mark shows that a block has been edited, even if it has no comments.
    let mut is_edited = vec![false; program.statements.len()];
    for (index, number, mark) in program.numbers() {
        if let Some((symbol, offset)) = mark
            .and_then(|mark| Some((mark.symbol?, mark.offset)))
            .filter(|(symbol, _)| program.names[*symbol].moves)
        {
            let is_stale = layout.at(program, index).word(number.expr).ok()
                != layout
                    .value(program, symbol)
                    .map(|value| value.saturating_add(offset.into()) as u16);
            is_edited[program.statements[program.names[symbol].statement].origin as usize] |=
                is_stale;
        }
    }
    let mut lines: Vec<usize> = (0..program.statements.len())
        .filter(|&index| {
            !program.file_of(index).is_included
                && (program.statements[index].is_code() || shifts[index].is_some())
        })
        .collect();
    lines.sort_by_key(|&index| program.statements[index].origin);
    let mut regions = Vec::with_capacity(lines.len());
    for block in lines
        .chunk_by(|&this, &next| program.statements[this].origin == program.statements[next].origin)
    {
        let was = |index: usize, shift: i64| Place {
            address: (i64::from(layout.places[index].address) - shift).max(0) as u32,
            ..layout.places[index]
        };
        // Lines with no comment moved as their neighbours did, if those agree.
        let (mut shift, mut old_end) = (0, layout.places[block[0]].address);
        for stretch in block.split_inclusive(|&index| shifts[index].is_some()) {
            let last = stretch[stretch.len() - 1];
            let next_shift = shifts[last].unwrap_or(shift);
            let is_sure = match shifts[last] {
                Some(_) => next_shift == shift,
                None => {
                    shift == 0
                        && (stretch.len() < block.len()
                            || !is_edited[program.statements[last].origin as usize])
                }
            };
            let known = if is_sure {
                stretch
            } else {
                &stretch[stretch.len() - usize::from(shifts[last].is_some())..]
            };
            if !is_sure {
                let end = known
                    .first()
                    .map_or(was(last, shift).end(), |&index| was(index, next_shift).address);
                regions.push(Region {
                    space: None,
                    start: old_end,
                    end,
                    statement: stretch[0],
                    is_sure,
                });
            }
            regions
                .extend(known.iter().map(|&index| Region::of(None, index, was(index, next_shift))));
            (shift, old_end) = (next_shift, was(last, next_shift).end());
        }
    }
    OldAddresses::new(regions)
}

/// The text of `listing` with its edits made, and how many those are.
fn apply(program: &Program, listing: &Source, edits: &[Edit]) -> (String, usize) {
    let (mut text, mut copied, mut count) =
        (String::with_capacity(listing.text().len() + 64), 0, 0);
    for edit in edits {
        let (source, range) = program.sources.find(edit.span);
        if std::ptr::eq(source, listing) {
            let before = &listing.text()[copied..range.start];
            let line =
                listing.text()[..range.start].rsplit(['\n', '\r']).next().unwrap_or_default();
            text.push_str(before);
            text.push_str(&respell(&listing.text()[range.clone()], edit, line));
            (copied, count) = (range.end, count + 1);
        }
    }
    text.push_str(&listing.text()[copied..]);
    (text, count)
}

/// The new value, written the way that `old` was. `line` is what comes before it.
fn respell(old: &str, edit: &Edit, line: &str) -> String {
    let unsigned = old.trim_start_matches(|letter: char| !letter.is_ascii_alphanumeric());
    let sign = if unsigned.len() < old.len()
        && line.trim_end().ends_with(|last: char| last.is_ascii_alphanumeric() || last == ']')
        && line.contains('[')
    {
        "+"
    } else {
        ""
    };
    let (prefix, digits) = match unsigned.as_bytes() {
        [b'0', b'n' | b'N', ..] => return format!("{sign}{}{}", &unsigned[..2], edit.value),
        [b'0', b'x' | b'X', ..] => unsigned.split_at(2),
        _ => ("", unsigned),
    };
    let (digits, suffix) = digits.split_at(digits.trim_end_matches(['h', 'H']).len());
    let mut new =
        format!("{:01$X}", if edit.is_cut { edit.value & 0xFFF } else { edit.value }, digits.len());
    let first_letter = digits.chars().chain(line.chars()).find(char::is_ascii_alphabetic);
    if first_letter.is_some_and(|letter| letter.is_ascii_lowercase()) {
        new.make_ascii_lowercase();
    }
    // `Ah` would be a register.
    let guard = if !suffix.is_empty() && new.starts_with(char::is_alphabetic) { "0" } else { "" };
    format!("{sign}{prefix}{guard}{new}{suffix}")
}
