//! What a comment can say besides prose: its line's address, `:NAME`, `>NAME` and `;@test`.

use super::token::{Word, classify, hex, is_blank, is_word_letter, skip_blanks, split_word, trim};

/// One of a comment's trailing words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark<'a> {
    /// `:NAME`
    Label(&'a str),
    /// `>NAME`, `>NAME+2`
    Target(&'a str, i32),
    /// `>-`
    NotAnAddress,
}

/// Splits a trimmed `comment` into its prose and its marks, each with its text, from the last to the first.
#[inline]
pub fn marks(comment: &str) -> Marks<'_> {
    Marks { prose: comment }
}

pub struct Marks<'a> {
    /// What comes before the marks taken so far.
    pub prose: &'a str,
}

impl<'a> Iterator for Marks<'a> {
    type Item = (Mark<'a>, &'a str);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (before, last) =
            self.prose.split_at(memchr::memrchr2(b':', b'>', self.prose.as_bytes())?);
        if !before.bytes().next_back().is_none_or(is_blank) {
            return None;
        }
        let (sign, rest) = last.split_at(1);
        let (name, offset) = split_word(rest);
        // No operand can be mistaken for a mark, so `:ADD` may name a line. `:D` and `>FF` are prose.
        let is_name = name.starts_with(|first: char| !first.is_ascii_digit())
            && (name.len() > 2 || classify(name) == Word::Name);
        let mark = match (sign, offset.split_at_checked(1)) {
            (">", _) if rest == "-" => Mark::NotAnAddress,
            _ if !is_name => return None,
            (":", _) if offset.is_empty() => Mark::Label(name),
            (">", _) if offset.is_empty() => Mark::Target(name, 0),
            (">", Some((sign @ ("+" | "-"), digits))) => match classify(digits) {
                Word::Number(value @ 0..=0xFFFF) => {
                    Mark::Target(name, if sign == "+" { value } else { -value } as i32)
                }
                _ => return None,
            },
            _ => return None,
        };
        self.prose = trim(before);
        Some((mark, last))
    }
}

/// The three or four hex digits that `prose` starts with, their value, and the rest. Whether they
/// are an address depends on the lines around them.
#[inline]
pub fn address_comment(prose: &str) -> Option<(&str, u16, &str)> {
    let len = 3 + usize::from(prose.as_bytes().get(3).copied().is_some_and(is_word_letter));
    let value = hex(prose.as_bytes().get(..len)?)?;
    let (digits, rest) = prose.split_at(len);
    let rest = rest.strip_prefix(':').unwrap_or(rest);
    rest.bytes().next().is_none_or(is_blank).then(|| (digits, value as u16, skip_blanks(rest)))
}

/// The keyword and the rest of a comment such as `@test ...`.
#[inline]
pub fn annotation(comment: &str) -> Option<(&str, &str)> {
    let (keyword, rest) = split_word(comment.strip_prefix('@')?);
    Some((keyword, trim(rest)))
}
