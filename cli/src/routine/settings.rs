//! `AX=1 SI="Hi",0 [NAME]=2 CF=1`: a routine's inputs, and what is expected of it.
//!
//! Numbers, names and lists are the listing's own, read by the assembler's parser.

use std::ops::Range;

use spellcom_assembler::{Diagnostic, Prompt};
use spellcom_emulator::cpu::{Address, Flags, Reg8, Reg16};

use super::Call;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Input,
    Expected,
}

/// One `TARGET=VALUE`.
pub struct Setting {
    pub kind: Kind,
    /// Where its target and its value are in the text.
    pub target: Range<usize>,
    pub value: Range<usize>,
}

pub enum Kind {
    Word(Reg16, Sum),
    Byte(Reg8, u8),
    Flag(Flags, bool),
    /// The register points at these bytes.
    Pointer(Reg16, Vec<u8>),
    /// A segment, an offset and what is there.
    Memory(Sum, Sum, Vec<u8>),
    VideoMode(u8),
    Output(Vec<u8>),
}

/// A number, perhaps added to what a register held on entry.
#[derive(Clone, Copy)]
pub struct Sum(Option<Reg16>, u16);

impl Sum {
    pub fn value(self, register: impl Fn(Reg16) -> u16) -> u16 {
        self.0.map_or(0, register).wrapping_add(self.1)
    }
}

pub struct BadSetting {
    pub setting: Range<usize>,
    pub error: Box<Diagnostic>,
}

#[derive(Clone, Copy)]
pub enum Name {
    Word(Reg16),
    Byte(Reg8),
    Flag(Flags),
}

impl Name {
    pub fn parse(name: &str) -> Option<Name> {
        let word = || {
            Reg16::ALL
                .into_iter()
                .find(|register| register.name().eq_ignore_ascii_case(name))
                .map(Name::Word)
        };
        let byte = || {
            Reg8::ALL
                .into_iter()
                .find(|register| register.name().eq_ignore_ascii_case(name))
                .map(Name::Byte)
        };
        let flag = || {
            Flags::all()
                .iter_names()
                .find(|(flag, _)| flag.eq_ignore_ascii_case(name))
                .map(|(_, flag)| Name::Flag(flag))
        };
        word().or_else(byte).or_else(flag)
    }
}

/// Each byte of `text` that is outside quotes, up to a comment, and where it is.
pub fn unquoted(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut quote = None;
    let outside = text.bytes().enumerate().filter(move |&(_, byte)| {
        let was_open = quote.is_some();
        quote = if was_open {
            quote.filter(|open| *open != byte)
        } else {
            matches!(byte, b'"' | b'\'').then_some(byte)
        };
        !was_open && quote.is_none()
    });
    outside.take_while(|(_, byte)| *byte != b';')
}

/// `range` without the blanks and commas at its ends.
fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let is_filler = |letter: char| letter.is_whitespace() || letter == ',';
    let end = range.start + text[range.clone()].trim_end_matches(is_filler).len();
    end - text[range.start..end].trim_start_matches(is_filler).len()..end
}

pub fn parse(text: &str, prompt: Prompt<'_>, side: Side) -> Result<Vec<Setting>, BadSetting> {
    // Lists may have blanks in them, so a value runs up to the target of the next `=`.
    let mut targets: Vec<Range<usize>> = Vec::new();
    for (equals, _) in unquoted(text).filter(|(_, byte)| *byte == b'=') {
        let floor = targets.last().map_or(0, |last| last.end + 1);
        let before = text[floor..equals].trim_end();
        let start = if before.ends_with(']') {
            before.rfind('[').unwrap_or(0)
        } else {
            before
                .trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_')
                .len()
        };
        targets.push(floor + start..equals);
    }
    let stray = trimmed(
        text,
        0..targets.first().map_or(text.find(';').unwrap_or(text.len()), |first| first.start),
    );
    if !stray.is_empty() {
        let error = Diagnostic::error(None, "expected TARGET=VALUE")
            .help("write AX=1F, SI=\"text\",0, [NAME]=1,2 or CF=1");
        return Err(BadSetting { setting: stray, error: Box::new(error) });
    }
    let ends = targets.iter().skip(1).map(|next| next.start).chain([text.len()]);
    let setting = |(target, end): (&Range<usize>, usize)| {
        let (target, value) = (trimmed(text, target.clone()), trimmed(text, target.end + 1..end));
        match kind(&text[target.clone()], &text[value.clone()], prompt, side) {
            Ok(kind) => Ok(Setting { kind, target, value }),
            Err(error) => Err(BadSetting { setting: target.start..value.end, error }),
        }
    };
    targets.iter().zip(ends).map(setting).collect()
}

fn kind(
    target: &str,
    value: &str,
    prompt: Prompt<'_>,
    side: Side,
) -> Result<Kind, Box<Diagnostic>> {
    let refuse = |message: String| Box::new(Diagnostic::error(None, message));
    let typed = prompt.with(value, 0);
    if let Some(address) = target.strip_prefix('[').and_then(|inside| inside.strip_suffix(']')) {
        let (segment, offset) = address.split_once(':').unwrap_or(("DS", address));
        // A lone number that is too long for a byte is a word.
        let is_word = value.len() == 4 && value.bytes().all(|digit| digit.is_ascii_hexdigit());
        let bytes = match (typed.as_bytes(), typed.as_word()) {
            (Ok(bytes), _) if !is_word => bytes,
            (_, Ok(word)) => word.to_le_bytes().into(),
            (bytes, _) => bytes?,
        };
        return Ok(Kind::Memory(sum(segment, prompt)?, sum(offset, prompt)?, bytes));
    }
    Ok(match Name::parse(target) {
        Some(Name::Word(Reg16::CS)) if side == Side::Input => {
            return Err(refuse("CS is the routine's own segment, and cannot be given".into()));
        }
        Some(Name::Word(register)) if typed.is_list() => Kind::Pointer(register, typed.as_bytes()?),
        Some(Name::Word(register)) => Kind::Word(register, sum(value, prompt)?),
        Some(Name::Byte(register)) => match typed.as_bytes()?[..] {
            [byte] => Kind::Byte(register, byte),
            _ => {
                return Err(refuse(format!(
                    "{} holds one byte, and cannot point at a buffer",
                    register.name()
                )));
            }
        },
        Some(Name::Flag(flag)) => match typed.as_word()? {
            state @ (0 | 1) => Kind::Flag(flag, state == 1),
            _ => return Err(refuse("a flag is 0 or 1".into())),
        },
        None if side == Side::Input && target.eq_ignore_ascii_case("MODE") => {
            Kind::VideoMode(typed.as_word()?.try_into().unwrap_or(0x7F))
        }
        None if side == Side::Expected && target.eq_ignore_ascii_case("OUTPUT") => {
            Kind::Output(typed.as_bytes()?)
        }
        None => {
            return Err(Box::new(
                refuse(format!("`{target}` is not a register or a flag"))
                    .help(format!("memory is written in brackets: [{target}]")),
            ));
        }
    })
}

fn sum(text: &str, prompt: Prompt<'_>) -> Result<Sum, Box<Diagnostic>> {
    let (first, rest) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    match Name::parse(first.trim()) {
        Some(Name::Word(register)) if rest.is_empty() => Ok(Sum(Some(register), 0)),
        Some(Name::Word(register)) => Ok(Sum(Some(register), prompt.with(rest, 0).as_word()?)),
        _ => Ok(Sum(None, prompt.with(text, 0).as_word()?)),
    }
}

/// Gives `inputs` to `call`: plain values first, so that `[SI]` and `DI=SI` see them in any order.
pub fn apply<'m, 'p>(inputs: &[Setting], call: Call<'m, 'p>) -> Call<'m, 'p> {
    let stage = |input: &Setting| match input.kind {
        Kind::Memory(..) => 2,
        Kind::Word(_, Sum(Some(_), _)) => 1,
        _ => 0,
    };
    let in_order = (0..3).flat_map(|now| inputs.iter().filter(move |input| stage(input) == now));
    in_order.fold(call, |call, input| {
        let value = |sum: &Sum| sum.value(|register| call.machine.word(register));
        match &input.kind {
            Kind::Word(register, sum) => {
                let value = value(sum);
                call.word(*register, value)
            }
            Kind::Byte(register, byte) => call.byte(*register, *byte),
            Kind::Flag(flag, is_set) => call.flag(*flag, *is_set),
            Kind::Pointer(register, bytes) => call.buffer(*register, bytes),
            Kind::Memory(segment, offset, bytes) => {
                let at = Address::new(value(segment), value(offset));
                call.memory(at, bytes)
            }
            Kind::VideoMode(mode) => call.video_mode(*mode),
            Kind::Output(_) => call,
        }
    })
}
