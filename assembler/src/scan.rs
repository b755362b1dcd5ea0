//! Searches that `memchr` is too slow for, or does not have.
//!
//! A line is too short for `memchr` to get going, and a loop over its bytes ends at a place that
//! the processor cannot predict. But a line lies in a file, so a whole window can be compared at
//! once, and what is found beyond the line ignored.

use std::ops::Range;

use wide::u8x32;

const WINDOW: usize = 32;

/// A bit for each byte of `window` that is `wanted`.
#[inline(always)]
fn matches<const N: usize>(window: &[u8; WINDOW], wanted: [u8; N]) -> u32 {
    let is = |byte: u8| u8x32::from_array(*window).simd_eq(u8x32::splat(byte));
    wanted.into_iter().fold(u8x32::ZERO, |found, byte| found | is(byte)).to_bitmask()
}

/// The first `wanted` byte of `text[piece]`, counting from the start of the piece.
#[inline(always)]
pub fn first<const N: usize>(text: &[u8], piece: Range<usize>, wanted: [u8; N]) -> Option<usize> {
    let mut at = piece.start;
    while let Some(window) = text[at..].first_chunk() {
        let offset = matches(window, wanted).trailing_zeros() as usize;
        at += offset;
        if at >= piece.end || offset < WINDOW {
            return (at < piece.end).then_some(at - piece.start);
        }
    }
    Some(at - piece.start + text[at..piece.end].iter().position(|byte| wanted.contains(byte))?)
}

/// The last such byte.
#[inline(always)]
pub fn last<const N: usize>(text: &[u8], piece: Range<usize>, wanted: [u8; N]) -> Option<usize> {
    let mut end = piece.end;
    while let Some(window) = text[..end].last_chunk() {
        let offset = matches(window, wanted).leading_zeros() as usize;
        end -= offset;
        if end <= piece.start || offset < WINDOW {
            return end.checked_sub(piece.start + 1);
        }
    }
    text[piece.start..end].iter().rposition(|byte| wanted.contains(byte))
}

/// False only if `text` has none of `words` in any case.
#[inline]
pub fn may_contain<const N: usize>(text: &[u8], words: [&[u8; 4]; N]) -> bool {
    let holds = |window| starts_in(window, words);
    text.array_windows().step_by(WINDOW).any(holds) || text.last_chunk().is_none_or(holds)
}

#[inline(always)]
fn starts_in<const N: usize>(window: &[u8; WINDOW + 3], words: [&[u8; 4]; N]) -> bool {
    let (lower_case, mut found) = (u8x32::splat(0x20), u8x32::ZERO);
    for word in words {
        let mut starts = !u8x32::ZERO;
        for (shifted, letter) in window.array_windows().zip(word) {
            starts &= (u8x32::from_array(*shifted) | lower_case)
                .simd_eq(u8x32::splat(*letter) | lower_case);
        }
        found |= starts;
    }
    found.to_bitmask() != 0
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn a_window_finds_what_a_loop_finds(
            text in prop::collection::vec(0..60u8, 0..150),
            ends: [prop::sample::Index; 2],
        ) {
            let mut ends = ends.map(|end| end.index(text.len() + 1));
            ends.sort();
            let (piece, is_wanted) = (&text[ends[0]..ends[1]], |byte: &u8| *byte < 2);
            prop_assert_eq!(super::first(&text, ends[0]..ends[1], [0, 1]), piece.iter().position(is_wanted));
            prop_assert_eq!(super::last(&text, ends[0]..ends[1], [0, 1]), piece.iter().rposition(is_wanted));
        }

        #[test]
        fn a_word_is_found_anywhere(before in 0..100usize, after in 35..100usize, is_last: bool) {
            let (before, after) = if is_last { (after, before) } else { (before, after) };
            let text = |word| format!("{}{word}{}", "e".repeat(before), "o".repeat(after));
            prop_assert!(super::may_contain(text("EcHo").as_bytes(), [b"ode]", b"echo"]));
            prop_assert!(!super::may_contain(text("EcH!").as_bytes(), [b"ode]", b"echo"]));
        }
    }
}
