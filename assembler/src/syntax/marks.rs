//! What a comment can say besides prose: its line's address, `:NAME`, `>NAME` and `;@test`.

use super::token::{Word, classify, is_blank, split_word, trim};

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

/// Splits `comment` into its prose and its marks, each with its text, from the last to the first.
pub fn marks(comment: &str) -> Marks<'_> {
    Marks { prose: trim(comment) }
}

pub struct Marks<'a> {
    /// What comes before the marks taken so far.
    pub prose: &'a str,
}

impl<'a> Iterator for Marks<'a> {
    type Item = (Mark<'a>, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        let len = self.prose.bytes().rev().take_while(|&byte| !is_blank(byte)).count();
        let (before, last) = self.prose.split_at(self.prose.len() - len);
        let (sign, rest) =
            last.split_at_checked(1).filter(|(sign, _)| matches!(*sign, ":" | ">"))?;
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
pub fn address_comment(prose: &str) -> Option<(&str, u16, &str)> {
    let (digits, rest) = split_word(prose);
    let rest = rest.strip_prefix(':').unwrap_or(rest);
    let stands_alone = matches!(digits.len(), 3 | 4) && rest.bytes().next().is_none_or(is_blank);
    Some((digits, stands_alone.then(|| u16::from_str_radix(digits, 16).ok())??, trim(rest)))
}

/// The keyword and the rest of a comment such as `@test ...`.
pub fn annotation(comment: &str) -> Option<(&str, &str)> {
    let (keyword, rest) = split_word(trim(comment).strip_prefix('@')?);
    Some((keyword, trim(rest)))
}
