//! Lines in an `a` block, and the origins that open one.

use super::comment::Subject;
use super::recent::Recent;
use super::{Detail, shown};
use crate::diagnostic::{Diagnostic, quoted};

use super::lines::{Block, FileReader, Read};
use crate::expr::{Expr, Node};
use crate::isa::{Mnemonic, encode};
use crate::limits::{MAX_PROGRAM_BYTES, too_long};
use crate::paste::Line;
use crate::program::{Comment, Definition, Kind, Number, Role};
use crate::source::Span;
use crate::syntax::{Address, Code, Command};

impl FileReader<'_, '_> {
    /// Makes the next statement an origin.
    pub(super) fn open(&mut self, at: Address, block: Block) -> Kind {
        (self.block, self.code_lines) = (block, 0);
        // `a $+10` leaves a gap that moves with the code before it.
        let mut follows_code = false;
        at.offset.leaves(&mut |leaf| follows_code |= matches!(leaf.node, Node::Here));
        if !follows_code {
            self.origin = self.reader.program.statements.len() as u32;
            self.reader.program.files[self.file as usize].is_numbered |= at.offset.is_numeric();
        }
        Kind::Command(Box::new(Command::Assemble(Some(at))))
    }

    pub(super) fn printed_address(&mut self, address: crate::paste::ShownAddress, line: &Line<'_>) {
        let opens = match self.block {
            Block::Open => None,
            Block::Unaddressed => Some(Block::Open),
            Block::Printed if !self.after_blank => None,
            _ => Some(Block::Printed),
        };
        if let Some(block) = opens {
            let offset = Expr { span: address.span, node: Node::Number(address.offset.into()) };
            let origin = self.open(Address { segment: None, offset }, block);
            self.push_statement(origin, address.span, Comment::default(), false);
        }
        let program = &mut self.reader.program;
        program.shown_addresses.push((program.statements.len(), address));
        // An empty answer to the prompt ends the block.
        if line.code.is_empty() && line.comment.is_none() && line.bytes.is_none() {
            self.block = Block::Closed;
        }
    }

    /// The usual line: an instruction in an open block. `code` is what follows any label.
    pub(super) fn instruction(
        &mut self,
        line: &Line<'_>,
        code: &str,
        mnemonic: (&'static Mnemonic, usize),
    ) {
        let marks = self.reader.program.marks.len();
        let comment = self.comment(line, Subject::Code);
        let (span, reader) = (line.parser.span(code), &self.reader);
        let may_forget = reader.detail != Detail::Operands
            && reader.program.marks.len() == marks
            && !mnemonic.0.is_jump();
        let read = self.parse_instruction(line, code, mnemonic, may_forget);
        self.good_lines += usize::from(read.is_ok());
        let kind = read.unwrap_or_else(|error| self.refuse(*error));
        self.count_code(span);
        self.push_statement(kind, span, comment, false);
    }

    /// Keeps only its bytes, if it `may_forget` the rest and they depend on nothing.
    fn parse_instruction(
        &mut self,
        line: &Line<'_>,
        code: &str,
        mnemonic: (&'static Mnemonic, usize),
        may_forget: bool,
    ) -> Read {
        let key = Recent::key(line.parser.onward(code), code.len()).filter(|_| may_forget);
        if let Some(bytes) = key.and_then(|key| self.recent.get(key)) {
            return Ok(Kind::Plain(bytes));
        }
        line.parser.instruction_of(code, mnemonic, &mut self.instruction)?;
        let instruction = &self.instruction;
        let stays = self.reader.detail == Detail::Bytes && self.reader.depth == 0;
        let mut numbers =
            instruction.operands.iter().filter_map(|operand| Number::of(instruction, operand));
        if may_forget
            && instruction.prefixes.is_empty()
            && (stays || numbers.all(|number| number.role == Role::Other))
            && let Some(values) = instruction.written_values()
            && let Ok(bytes) = encode(instruction, &values, 0, self.reader.dialect_of(self.file))
        {
            key.into_iter().for_each(|key| self.recent.insert(key, bytes));
            return Ok(Kind::Plain(bytes));
        }
        Ok(self.reader.program.keep(instruction.clone()))
    }

    /// Defines the labels that a line starts with, and returns what follows them.
    pub(super) fn labels<'l>(&mut self, line: &Line<'l>) -> &'l str {
        let mut code = line.code;
        while let Some((name, rest)) = line.parser.label(code).filter(|_| line.bytes.is_none()) {
            match line.parser.new_name(name) {
                Ok(span) => self.define(name, span, Definition::Label),
                Err(error) => self.reader.report.add(*error),
            }
            code = rest;
        }
        code
    }

    /// Any line of an `a` block.
    pub(super) fn code<'l>(&mut self, line: &Line<'l>, code: &'l str) -> Read {
        let parser = line.parser;
        if let (Some(bytes), Some(address)) = (&line.bytes, line.address) {
            let dialect = self.reader.dialect_of(self.file);
            return shown::statement(
                line,
                bytes,
                address.offset,
                dialect,
                &mut self.reader.program,
            );
        }
        let span = parser.span(code);
        let kind = match parser.code(code) {
            None if code.is_empty() => return Ok(Kind::Nothing),
            None if self.block == Block::Closed => {
                return Err(Box::new(
                    Diagnostic::error(span, format!("{} is not a DEBUG command", quoted(code)))
                        .help("a comment starts with `;`"),
                ));
            }
            None => return Err(Box::new(parser.unknown_mnemonic(code))),
            Some(parsed) => match parsed? {
                Code::Instruction(instruction) => self.reader.program.keep(instruction),
                Code::Data(unit, items) => Kind::Data(unit, items),
                Code::Origin(offset) => {
                    return Ok(self.open(Address { segment: None, offset }, Block::Open));
                }
                Code::Define(name, value) => {
                    let text = self.reader.program.sources.text(name).to_owned();
                    self.define(&text, name, Definition::Value(Box::new(value)));
                    return Ok(Kind::Nothing);
                }
                Code::Include(name) => {
                    // A label on this line is for the first byte of the file.
                    self.push_statement(Kind::Nothing, span, Comment::default(), false);
                    return self
                        .reader
                        .include(&name, span, (self.file, self.source))
                        .map(|()| Kind::Nothing);
                }
            },
        };
        if self.block == Block::Closed && self.code_lines > 0 {
            let outside = Diagnostic::error(
                span,
                "this line is outside an `a` block: the command above it ended the last one",
            );
            self.reader.report.add(
                outside.help("put `a` on the line before it, to go on where that block ended"),
            );
        }
        if matches!(self.block, Block::NotYet | Block::Closed | Block::Unaddressed) {
            self.block = Block::Open;
        }
        self.count_code(span);
        Ok(kind)
    }

    fn count_code(&mut self, span: Span) {
        self.code_lines += 1;
        if self.code_lines > 2 * MAX_PROGRAM_BYTES {
            self.reader.give_up(too_long(span));
        }
    }
}
