//! Single lines, for an interactive DEBUG and for tests: the same grammar as a listing's.

mod script;
mod unassemble;

pub use script::Script;
pub use unassemble::{MemoryOperand, Unassembled, unassemble};

use crate::assembly::Assembly;
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Value};
use crate::isa::{Dialect, encode, explain};
use crate::paste::split_comment;
use crate::program::Names;
use crate::source::{Sources, Span};
use crate::syntax::{Code, Command, Evaluated, Parser, Range, Scope, Unit};
use thin_vec::ThinVec;

/// Reads one line of text at a time. Spans in its errors count from the start of that line.
#[derive(Clone, Copy)]
pub struct Prompt<'a> {
    dialect: Dialect,
    /// The program whose names it knows, and the file from which it sees them.
    names: Option<(&'a Assembly, u32)>,
    line: &'a str,
    here: u16,
}

type Read<T> = Result<T, Box<Diagnostic>>;

impl<'a> Prompt<'a> {
    /// A prompt that knows no names.
    pub fn new(dialect: Dialect) -> Prompt<'a> {
        Prompt { dialect, names: None, line: "", here: 0 }
    }

    pub(crate) fn within(assembly: &'a Assembly, file: u32) -> Prompt<'a> {
        Prompt { names: Some((assembly, file)), ..Prompt::new(assembly.program.dialect) }
    }

    /// The same prompt, with `line` typed at it and `$` standing for `here`.
    pub fn with<'b>(self, line: &'b str, here: u16) -> Prompt<'b>
    where
        'a: 'b,
    {
        Prompt { line, here, ..self }
    }

    /// The dialect in which it assembles.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    fn parser(&self) -> (Parser<'a>, &'a str) {
        (Parser::new(self.line, 0), split_comment(self.line).0)
    }

    fn known<T>(&self, evaluated: Evaluated<T>) -> Read<T> {
        evaluated.map_err(|error| {
            error.unwrap_or_else(|| {
                Box::new(Diagnostic::error(self.parser().0.span(self.line), "this has no value"))
            })
        })
    }

    /// Whether the line has nothing but blanks and a comment.
    pub fn is_empty(&self) -> bool {
        self.parser().1.is_empty()
    }

    /// The line as a command. Its expressions get their values from this same prompt.
    pub fn command(&self) -> Read<Command> {
        let (parser, code) = self.parser();
        parser.command(code)
    }

    /// The line as an instruction or data: the address where it goes, and its bytes.
    pub fn assemble(&self) -> Read<(u16, Vec<u8>)> {
        let (parser, code) = self.parser();
        let span = parser.span(code);
        match parser.code(code).ok_or_else(|| parser.unknown_mnemonic(code))?? {
            Code::Instruction(instruction) => {
                let values = self.known(self.operands(&instruction))?;
                let encoded = encode(&instruction, &values, self.here, self.dialect);
                Ok((
                    self.here,
                    encoded
                        .map_err(|misfit| explain(misfit, &instruction, &values, self.here, span))?
                        .to_vec(),
                ))
            }
            Code::Data(unit, items) => Ok((self.here, self.known(self.list(&items, unit))?)),
            Code::Origin(origin) => Ok((self.word_of(&origin)?, Vec::new())),
            Code::Define(..) | Code::Include(_) => Err(Box::new(Diagnostic::error(
                span,
                "directives belong in a listing, not at the prompt",
            ))),
        }
    }

    /// The line as one 16-bit number.
    pub fn as_word(&self) -> Read<u16> {
        let (parser, code) = self.parser();
        self.word_of(&parser.whole_expr(code)?)
    }

    /// The line as a list of bytes and strings, or of words if it starts with DW.
    pub fn as_bytes(&self) -> Read<Vec<u8>> {
        let (parser, code) = self.parser();
        match self.wide_list() {
            Some((unit, items)) => self.known(self.list(&items, unit)),
            None => self.bytes_of(&parser.whole_list(code)?),
        }
    }

    fn wide_list(&self) -> Option<(Unit, ThinVec<Expr>)> {
        let (parser, code) = self.parser();
        let is_wide = code.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("DW "));
        match is_wide.then(|| parser.code(code))?? {
            Ok(Code::Data(unit, items)) => Some((unit, items)),
            _ => None,
        }
    }

    /// Whether the line is a list rather than one number: it has a string or several items.
    pub fn is_list(&self) -> bool {
        let (parser, code) = self.parser();
        let is_text = |item: &Expr| {
            self.text(item).is_some() && !code.starts_with('\'')
                || self.text(item).is_some_and(|text| text.len() != 1)
        };
        self.wide_list().is_some()
            || parser.whole_list(code).is_ok_and(|items| items.len() > 1 || is_text(&items[0]))
    }

    /// The value of an expression in the line.
    pub fn word_of(&self, expr: &Expr) -> Read<u16> {
        self.known(self.word(expr))
    }

    /// The same, for one that must fit in a byte.
    pub fn byte_of(&self, expr: &Expr) -> Read<u8> {
        Ok(self.known(self.sized(expr, Unit::Byte))? as u8)
    }

    /// The bytes of a list in the line.
    pub fn bytes_of(&self, list: &[Expr]) -> Read<Vec<u8>> {
        self.known(self.list(list, Unit::Byte))
    }

    /// `len` bytes of that list, repeated.
    pub fn pattern_of(&self, list: &[Expr], len: usize) -> Read<Vec<u8>> {
        self.known(self.pattern(list, len))
    }

    /// The first offset and the length of a range in the line; `default` if it gives no end.
    pub fn range_of(&self, range: &Range, default: u32) -> Read<(u16, u32)> {
        self.known(self.range(range, default))
    }
}

impl Scope for Prompt<'_> {
    fn value_of(&self, span: Span, _: Option<u32>) -> Evaluated<Value> {
        let (name, no_names, no_sources) =
            (&self.line[span.range()], Names::default(), Sources::default());
        let (names, sources) = self.names.map_or((&no_names, &no_sources), |(assembly, _)| {
            (&assembly.program.names, assembly.sources())
        });
        match names.find(name, self.names.map_or(0, |(_, file)| file)) {
            Ok(symbol) => self
                .names
                .and_then(|(assembly, _)| assembly.layout.value(&assembly.program, symbol))
                .ok_or(None),
            // The notes would point into the listing, and this error's span is not of the listing.
            Err(why) => Err(Some(Box::new(Diagnostic {
                notes: Vec::new(),
                ..names.explain(name, span, why, sources)
            }))),
        }
    }

    fn text_of(&self, span: Span, _: Option<u32>) -> Option<&[u8]> {
        let (assembly, file) = self.names?;
        assembly
            .program
            .names
            .text(assembly.program.names.find(&self.line[span.range()], file).ok()?)
    }

    fn here(&self) -> Value {
        self.here.into()
    }
}
