//! Where each line was before the edit.

use crate::check::Claim;
use crate::layout::{AddressMap, Layout, Place, Region};
use crate::program::Program;
use crate::syntax::Scope;

/// Where the listings' lines were before the edit, as far as their comments tell.
pub fn addresses(program: &Program, layout: &Layout, claims: &[Claim]) -> AddressMap {
    let mut shifts = vec![None; program.statements.len()];
    claims.iter().for_each(|claim| shifts[claim.statement] = Some(claim.shift));
    // A stale mark shows that a block has been edited, even if it has no comments.
    let mut is_edited = vec![false; program.statements.len()];
    for (index, number, mark) in program.numbers_in(|_| false) {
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
    AddressMap::new(regions)
}
