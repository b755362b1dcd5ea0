//! Which numbers change, to what, and which cannot be decided.

use std::cell::OnceCell;

use super::old;
use super::text::Edit;
use crate::check::{Claim, grown_over, unmarked_address};
use crate::diagnostic::{Diagnostic, Report};
use crate::expr::Node;
use crate::image::Image;
use crate::layout::{AddressMap, Follow, Layout, Region};
use crate::limits::COM_START;
use crate::program::{Number, Program, Role};
use crate::source::Span;
use crate::syntax::Scope;

pub struct Plan {
    /// As it will be.
    pub layout: Layout,
    pub image: Image,
    /// In the order of the text.
    pub edits: Vec<Edit>,
}

/// A number in one of the listings that has no name in it.
#[derive(Clone, Copy)]
struct Written<'a> {
    statement: usize,
    number: Number<'a>,
    value: u32,
    /// What its mark says that it is.
    mark: Option<Follow>,
}

impl Plan {
    /// Ties marked numbers and jumps to their lines, and lays the program out again.
    pub fn new(
        program: &Program,
        mut layout: Layout,
        claims: &[Claim],
        report: &mut Report,
    ) -> Plan {
        let old = old::addresses(program, &layout, claims);
        let numbers = written_numbers(program, &layout);
        for Written { number, value, mark, .. } in &numbers {
            let target = || {
                old.at(None, *value)
                    .find(|region| region.is_sure)
                    .map(|region| region.follow(*value))
            };
            let follow = mark.or_else(|| (number.role == Role::Jump).then(target)?);
            layout.follows.extend(follow.map(|follow| (number.expr.span.start, follow)));
        }
        layout.settle(program);
        let image = Image::new(program, &layout, &mut Report::default());

        let doubts = Doubts {
            program,
            layout: &layout,
            image: &image,
            old: &old,
            moved_code: OnceCell::new(),
        };
        let mut edits = Vec::with_capacity(claims.len());
        for written in numbers {
            doubts.about(written).into_iter().for_each(|doubt| report.add(doubt));
            let expr = written.number.expr;
            match (
                layout.at(program, written.statement).word(expr).map_or(written.value, u32::from),
                &expr.node,
            ) {
                (value, _) if value == written.value => {}
                (value, Node::Number(_)) => edits.push(Edit { span: expr.span, value }),
                (value, _) => report.add(Diagnostic::error(
                    expr.span,
                    format!(
                        "this should now be {value:04X}, but only a plain number can be rewritten"
                    ),
                )),
            }
        }
        for claim in claims.iter().filter(|claim| !program.file_of(claim.statement).is_included) {
            let address = layout.places[claim.statement].address;
            let is_cut = claim.span.range().len() == 3 && claim.address > 0xFFF;
            let shown = |address: u32| if is_cut { address & 0xFFF } else { address };
            edits.extend(
                (shown(address) != shown(claim.address))
                    .then_some(Edit { span: claim.span, value: shown(address) }),
            );
        }
        if let Some((index, value)) = image.short_length {
            let length = program.statements[index]
                .numbers()
                .find(|number| matches!(number.expr.node, Node::Number(_)));
            edits.extend(length.map(|number| Edit { span: number.expr.span, value }));
        }
        edits.sort_by_key(|edit| edit.span);
        edits.dedup_by_key(|edit| edit.span);
        Plan { layout, image, edits }
    }
}

/// Those that are marked, or could be addresses and are not marked `>-`.
fn written_numbers<'a>(program: &'a Program, layout: &Layout) -> Vec<Written<'a>> {
    let ours = program.numbers().filter(|(index, ..)| !program.file_of(*index).is_included);
    let telling = ours.filter(|(_, number, mark)| {
        mark.map_or(number.role != Role::Other, |mark| mark.name.is_some())
    });
    telling
        .filter_map(|(statement, number, mark)| {
            let mark = mark.and_then(|mark| Some(Follow::Symbol(mark.symbol?, mark.offset.into())));
            Some(Written {
                statement,
                number,
                value: layout.written(program, statement, number.expr)?,
                mark,
            })
        })
        .collect()
}

/// Finds the unmarked numbers that the move leaves in doubt.
struct Doubts<'a> {
    program: &'a Program,
    layout: &'a Layout,
    image: &'a Image,
    old: &'a AddressMap,
    /// Where the lines that are new or have moved are now.
    moved_code: OnceCell<AddressMap>,
}

impl Doubts<'_> {
    fn about(&self, Written { statement, number, value, mark }: Written<'_>) -> Option<Diagnostic> {
        let (program, layout, span) = (self.program, self.layout, number.expr.span);
        let mut regions = self.old.at(None, value);
        match number.role {
            _ if mark.is_some() => None,
            Role::Jump => {
                let is_contested = regions.clone().count() > 1;
                regions
                    .find(|region| region.has_moved(layout) && (is_contested || !region.is_sure))
                    .map(|near| lost_target(program, span, value, near))
            }
            Role::Word if number.expr.is_numeric() => {
                // Just past the end is where a buffer goes.
                let is_last = |region: &&Region| {
                    self.image.owner(layout.places[region.statement].end() as usize).is_none()
                };
                let before = regions
                    .clone()
                    .next()
                    .is_none()
                    .then(|| self.old.at(None, value.wrapping_sub(1)).filter(is_last));
                regions
                    .chain(before.into_iter().flatten())
                    .find(|region| region.has_moved(layout))
                    .map(|region| unmarked_address(program, span, value, region))
            }
            Role::Place => {
                let line = &program.statements[statement];
                if value <= COM_START || !line.places_bytes() && line.origin as usize != statement {
                    return None;
                }
                let comes_from_below = |region: &&Region| {
                    let origin = program.statements[region.statement].origin as usize;
                    origin != statement && layout.places[origin].address < value
                };
                let moved = self.moved_code.get_or_init(|| self.moved_code());
                // The block's own first line is at `value` too, and hides a line that straddles it.
                let straddles = |region: &&Region| region.end > value;
                let covering = moved
                    .at(None, value)
                    .chain(moved.at(None, value - 1).filter(straddles))
                    .find(comes_from_below)?;
                Some(grown_over(program, span, value, covering.statement))
            }
            _ => None,
        }
    }

    fn moved_code(&self) -> AddressMap {
        let program = self.program;
        let mut has_moved: Vec<bool> = program
            .statements
            .iter()
            .map(|line| line.is_code() && !program.files[line.file as usize].is_included)
            .collect();
        self.old
            .regions()
            .filter(|region| !region.has_moved(self.layout))
            .for_each(|region| has_moved[region.statement] = false);
        let moved = (0..has_moved.len()).filter(|index| has_moved[*index]);
        AddressMap::new(
            moved.map(|index| Region::of(None, index, self.layout.places[index])).collect(),
        )
    }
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
