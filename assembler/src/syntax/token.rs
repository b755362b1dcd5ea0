//! Blanks, words, numbers and strings.

use nom::Parser as _;
use nom::character::complete::char;
use yore::code_pages::{CP437, CP437G};

use super::{Parsed, Parser, fail, no_match};
use crate::diagnostic::Diagnostic;
use crate::isa::{Distance, Kind, Size};

/// What the paste stage leaves where it removes a byte, so that nothing after it moves.
/// It is a blank between words, and nothing at all inside a string.
pub const BLANKED: char = '\0';

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0B | 0x0C | 0)
}

pub fn is_word_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub fn skip_blanks(text: &str) -> &str {
    &text[text.bytes().take_while(|&byte| is_blank(byte)).count()..]
}

pub fn trim(text: &str) -> &str {
    let text = skip_blanks(text);
    &text[..text.len() - text.bytes().rev().take_while(|&byte| is_blank(byte)).count()]
}

/// The letters, digits and underscores that `text` starts with, and the rest.
pub fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(|&byte| is_word_letter(byte)).count())
}

pub fn word(input: &str) -> Parsed<'_, &str> {
    match split_word(skip_blanks(input)) {
        ("", _) => no_match(),
        (word, rest) => Ok((rest, word)),
    }
}

pub fn symbol<'a>(symbol: char) -> impl Fn(&'a str) -> Parsed<'a, char> {
    move |input| char(symbol).parse(skip_blanks(input))
}

/// What a word is, outside the place of a mnemonic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// Saturated, so that a number too large for anything stays too large.
    Number(i64),
    Register(Kind),
    Size(Size),
    Distance(Distance),
    Ptr,
    Name,
    /// Starts with a digit, but is no number.
    Malformed,
}

pub fn classify(word: &str) -> Word {
    let mut capitals = [0; 6];
    let short = capitals.get_mut(..word.len()).unwrap_or_default();
    short
        .iter_mut()
        .zip(word.bytes())
        .for_each(|(capital, letter)| *capital = letter.to_ascii_uppercase());
    let general = |letter: u8| [0, 3, 1, 2][usize::from(letter - b'A')];
    match *short {
        [letter @ b'A'..=b'D', b'L'] => Word::Register(Kind::Byte(general(letter))),
        [letter @ b'A'..=b'D', b'H'] => Word::Register(Kind::Byte(general(letter) + 4)),
        [letter @ b'A'..=b'D', b'X'] => Word::Register(Kind::Word(general(letter))),
        _ => match &*short {
            b"SP" => Word::Register(Kind::Word(4)),
            b"BP" => Word::Register(Kind::Word(5)),
            b"SI" => Word::Register(Kind::Word(6)),
            b"DI" => Word::Register(Kind::Word(7)),
            b"ES" => Word::Register(Kind::Segment(0)),
            b"CS" => Word::Register(Kind::Segment(1)),
            b"SS" => Word::Register(Kind::Segment(2)),
            b"DS" => Word::Register(Kind::Segment(3)),
            b"ST" => Word::Register(Kind::Stack(None)),
            b"BYTE" | b"BY" => Word::Size(Size::Byte),
            b"WORD" | b"WO" => Word::Size(Size::Word),
            b"DWORD" | b"DW" | b"FLOAT" => Word::Size(Size::Dword),
            b"QWORD" | b"QW" | b"DOUBLE" => Word::Size(Size::Qword),
            b"TBYTE" | b"TB" => Word::Size(Size::Tbyte),
            b"SHORT" | b"SH" => Word::Distance(Distance::Short),
            b"NEAR" | b"NE" => Word::Distance(Distance::Near),
            b"FAR" => Word::Distance(Distance::Far),
            b"PTR" => Word::Ptr,
            _ => match number(word) {
                Some(value) => Word::Number(value),
                None if word.starts_with(|first: char| first.is_ascii_digit()) => Word::Malformed,
                None => Word::Name,
            },
        },
    }
}

fn number(word: &str) -> Option<i64> {
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] | [digits @ .., b'h' | b'H'] => (digits, 16),
        [b'0', b'n' | b'N', digits @ ..] => (digits, 10),
        digits => (digits, 16),
    };
    let push = |value: i64, digit: &u8| {
        let digit = char::from(*digit).to_digit(radix)?;
        Some(value.saturating_mul(radix.into()).saturating_add(digit.into()))
    };
    digits.iter().try_fold(0, push).filter(|_| !digits.is_empty())
}

impl<'a> Parser<'a> {
    /// A string in either kind of quote, as CP437. In a command's list, but not after DB, a
    /// `doubled` quote stands for one.
    pub(super) fn string(self, input: &'a str, doubled: bool) -> Parsed<'a, Vec<u8>> {
        let input = skip_blanks(input);
        let (mut rest, quote) = char('"').or(char('\'')).parse(input)?;
        let mut bytes = Vec::new();
        loop {
            let Some((text, after)) = rest.split_once(quote) else {
                let unclosed =
                    Diagnostic::error(self.span(trim(input)), "this string has no closing quote");
                return fail(unclosed.help(format!("end it with {quote}")));
            };
            for (at, letter) in text.char_indices().filter(|(_, letter)| *letter != BLANKED) {
                let Some(byte) = CP437.encode_char(letter).or_else(|| CP437G.encode_char(letter))
                else {
                    let span = self.span(&text[at..at + letter.len_utf8()]);
                    let message = format!(
                        "CP437, the character set of DOS, has no `{letter}` (U+{:04X})",
                        u32::from(letter)
                    );
                    return fail(
                        Diagnostic::error(span, message)
                            .help("use another character, or write the byte you mean as a number"),
                    );
                };
                bytes.push(byte);
            }
            match after.strip_prefix(quote) {
                Some(more) if doubled => rest = more,
                _ => return Ok((after, bytes)),
            }
            bytes.push(quote as u8);
        }
    }
}
