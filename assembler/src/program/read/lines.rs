//! Turns the lines of one file into statements: is this line code, a command, or an answer to one?

use std::ops::ControlFlow;

use super::comment::Subject;
use super::{Detail, Reader, shown};
use crate::diagnostic::{Diagnostic, quoted};
use crate::image::MAX_PROGRAM_BYTES;
use crate::isa::{Mnemonic, encode};
use crate::paste::Line;
use crate::program::{Definition, Kind, Statement};
use crate::source::{Source, Span};
use crate::syntax::{Address, Code, Command, Expr, Node, Word, annotation, classify, split_word};

/// After this many bad lines, with hardly a good one, the file is taken for something else.
const PATIENCE: usize = 12;
const MAX_WRITES: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    /// No `a` yet: code may start without one.
    NotYet,
    Open,
    /// Opened by a bare `a`, so the next address printed is where it really is.
    Unaddressed,
    /// Opened by a printed address alone. After a blank line, the next may be anywhere.
    Printed,
    /// A command has ended it.
    Closed,
    Quit,
    /// After `q`, and the author has been told that more follows.
    Warned,
}

pub struct FileReader<'a, 'b> {
    pub(super) reader: &'a mut Reader<'b>,
    source: &'a Source,
    pub(super) file: u32,
    origin: u32,
    block: Block,
    /// A command that takes the next line as its argument.
    asking: Option<(Command, Span)>,
    after_blank: bool,
    /// How many lines of code there are since the origin. Each takes a byte or more.
    code_lines: usize,
    good_lines: usize,
    bad_lines: usize,
}

type Read = Result<Kind, Box<Diagnostic>>;

impl<'a, 'b> FileReader<'a, 'b> {
    pub fn new(reader: &'a mut Reader<'b>, source: &'a Source, file: u32, origin: u32) -> Self {
        FileReader {
            reader,
            source,
            file,
            origin,
            block: Block::NotYet,
            asking: None,
            after_blank: false,
            code_lines: 0,
            good_lines: 0,
            bad_lines: 0,
        }
    }

    /// Ends the file, and returns its last origin.
    pub fn finish(mut self) -> u32 {
        self.leave_unanswered();
        self.origin
    }

    pub fn line(&mut self, line: &mut Line<'_>) -> ControlFlow<()> {
        if let Some(warning) = line.warning.take() {
            self.reader.report.add(*warning);
        }
        if matches!(self.block, Block::Quit | Block::Warned) {
            self.trailer(line);
        } else if line.code.is_empty() && line.comment.is_none() && line.address.is_none() {
            self.after_blank = true;
        } else {
            self.typed(line);
            self.after_blank = false;
        }
        if self.bad_lines == PATIENCE && self.good_lines < PATIENCE / 4 {
            self.reader.report.truncate(3);
            self.reader.give_up(Diagnostic::error(
                None,
                format!("{} does not look like a DEBUG listing", self.source.name()),
            ));
        }
        self.reader.has_given_up |= self.reader.report.is_full();
        if self.reader.has_given_up { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// DEBUG reads no further than `q`. Tests may still follow, and anything else is prose.
    fn trailer(&mut self, line: &Line<'_>) {
        if line.code.is_empty() && line.comment.and_then(annotation).is_some() {
            self.push(Kind::Nothing, line, line.code);
        } else if self.block == Block::Quit
            && line.parser.is_command(line.code)
            && let Ok(Command::Assemble(Some(at)) | Command::Enter(at, _)) =
                line.parser.command(line.code)
            && at.offset.is_numeric()
        {
            self.block = Block::Warned;
            self.reader.report.add(Diagnostic::warning(
                line.parser.span(line.code),
                "this and all that follows is skipped, as it comes after `q`",
            ));
        }
    }

    fn typed(&mut self, line: &Line<'_>) {
        if let (Some(mnemonic), Block::Open) = (line.mnemonic, self.block) {
            return self.instruction(line, mnemonic);
        }
        let mut code = line.code;
        let read = if let Some(address) = line.address {
            // An `e` with no list is answered by rows of bytes that carry their own addresses.
            self.asking = None;
            self.printed_address(address, line);
            self.code(line, &mut code)
        } else if code.is_empty() {
            Ok(Kind::Nothing)
        } else if let Some(answered) = self.answer(line) {
            answered
        } else if self.continues_list(line) {
            return;
        } else if self.is_command(line) {
            match self.command(line) {
                Ok(Kind::Nothing) if self.asking.is_some() => return,
                read => read,
            }
        } else {
            self.code(line, &mut code)
        };
        self.good_lines += usize::from(read.is_ok() && !code.is_empty());
        let kind = read.unwrap_or_else(|error| self.refuse(*error));
        self.push(kind, line, code);
    }

    /// The usual line: an instruction in an open block.
    fn instruction(&mut self, line: &Line<'_>, mnemonic: (&'static Mnemonic, usize)) {
        let marks = self.reader.program.marks.len();
        let comment = self.comment(line, Subject::Code);
        let (span, reader) = (line.parser.span(line.code), &self.reader);
        let may_forget = reader.detail == Detail::Bytes
            && reader.depth == 0
            && reader.program.marks.len() == marks
            && !mnemonic.0.is_jump();
        let kind = match line.parser.instruction_of(line.code, mnemonic) {
            Ok(instruction) => {
                self.good_lines += 1;
                let values = (may_forget && instruction.prefixes.is_empty())
                    .then(|| instruction.written_values());
                match values
                    .flatten()
                    .map(|values| encode(&instruction, &values, 0, reader.dialect_of(self.file)))
                {
                    Some(Ok(code)) => Kind::Plain(code),
                    _ => Kind::Instruction(instruction),
                }
            }
            Err(error) => self.refuse(*error),
        };
        self.count_code(span);
        self.push_statement(kind, span, comment, false);
    }

    fn refuse(&mut self, error: Diagnostic) -> Kind {
        self.bad_lines += 1;
        self.reader.report.add(error);
        if self.block == Block::Closed { Kind::Nothing } else { Kind::Broken }
    }

    fn count_code(&mut self, span: Span) {
        self.code_lines += 1;
        if self.code_lines > 2 * MAX_PROGRAM_BYTES {
            self.reader.give_up(crate::image::too_long(span));
        }
    }

    /// Adds a line of nothing but bytes to the `e` above it, which a narrow page has wrapped.
    fn continues_list(&mut self, line: &Line<'_>) -> bool {
        let is_byte = |word: &str| word.len() == 2 && u8::from_str_radix(word, 16).is_ok();

        if self.block == Block::Closed
            && !self.after_blank
            && line.code.split_whitespace().all(is_byte)
            && let Some(Kind::Command(command)) =
                self.reader.program.statements.last_mut().map(|last| &mut last.kind)
            && let (Command::Enter(_, list), Ok(more)) =
                (&mut **command, line.parser.whole_list(line.code))
        {
            let mut longer = std::mem::take(list).into_vec();
            // Past this it is too long in any case.
            longer.extend(
                more.into_iter().take((2 * MAX_PROGRAM_BYTES).saturating_sub(longer.len())),
            );
            *list = longer.into();
            return true;
        }
        false
    }

    fn is_command(&self, line: &Line<'_>) -> bool {
        let (parser, code) = (line.parser, line.code);
        let in_block = !matches!(self.block, Block::NotYet | Block::Closed);
        if parser.is_command(code) {
            // `f2xm1` and `db0d` are code, where code may stand.
            return !(in_block && parser.code(code).is_some());
        }
        // Where DEBUG would have ended the block, `nfoo` and `affff` are commands too.
        let is_no_slip = || {
            Mnemonic::all_names()
                .all(|name| strsim::osa_distance(name, &code.to_ascii_uppercase()) > 1)
        };
        (self.block == Block::Closed || self.after_blank && code.len() < 10 && is_no_slip())
            && parser.label(code).is_none()
            && parser.code(code).is_none()
            && match parser.command(code) {
                Ok(Command::Name(name)) => split_word(&name).1.is_empty() && name.len() > 2,
                Ok(mut command) => command.exprs_mut().iter().all(|expr| expr.is_numeric()),
                Err(_) => false,
            }
    }

    /// The command that this line completes, if it is the answer to one.
    fn answer(&mut self, line: &Line<'_>) -> Option<Read> {
        self.asking.as_ref()?;
        // A blank line is the answer "no change", unless what follows can only be the value.
        let is_own_command =
            line.parser.is_command(line.code) && line.parser.command(line.code).is_ok();
        let is_value = matches!(classify(split_word(line.code).0), Word::Number(_));
        if self.after_blank && (is_own_command || !is_value) {
            self.leave_unanswered();
        }
        let command = match self.asking.take()?.0 {
            Command::Enter(at, _) => {
                line.parser.whole_list(line.code).map(|list| Command::Enter(at, list))
            }
            Command::Register("CS" | "DS", _) => return Some(Ok(Kind::NeedsMachine)),
            Command::Register(name, _) => {
                line.parser.whole_expr(line.code).map(|value| Command::Register(name, Some(value)))
            }
            _ if is_own_command && line.in_transcript => return None,
            _ => return Some(Ok(Kind::Nothing)),
        };
        Some(command.map(|command| Kind::Command(Box::new(command))))
    }

    fn leave_unanswered(&mut self) {
        if let Some((Command::Enter(..), span)) = self.asking.take() {
            self.reader
                .report
                .add(Diagnostic::warning(span, "this `e` has no bytes, so it stores nothing"));
        }
    }

    fn command(&mut self, line: &Line<'_>) -> Read {
        let span = line.parser.span(line.code);
        let command = line.parser.command(line.code)?;
        self.block = Block::Closed;
        Ok(match command {
            Command::Assemble(None) => {
                self.block = Block::Unaddressed;
                self.reader.program.files[self.file as usize].is_numbered = true;
                Kind::Command(Box::new(command))
            }
            Command::Assemble(Some(at)) => self.open(at, Block::Open),
            _ if command.asks() => {
                self.asking = Some((command, span));
                Kind::Nothing
            }
            Command::Quit => {
                self.block = Block::Quit;
                Kind::Nothing
            }
            Command::Go(..) | Command::Trace(..) | Command::Proceed(..) if line.in_transcript => {
                self.reader.report.add(Diagnostic::warning(
                    span,
                    "this is taken for someone trying the program, and skipped",
                ));
                Kind::Nothing
            }
            Command::Dump(_)
            | Command::Unassemble(_)
            | Command::Hex(..)
            | Command::Compare(..)
            | Command::Search(..)
            | Command::Registers
            | Command::Flags(_)
            | Command::Help => Kind::Nothing,
            Command::Register("CS" | "DS", Some(_))
            | Command::Go(..)
            | Command::Trace(..)
            | Command::Proceed(..)
            | Command::Load(_)
            | Command::Input(_)
            | Command::Output(..) => Kind::NeedsMachine,
            Command::Write(_) if self.reader.writes == MAX_WRITES => {
                self.reader.give_up(Diagnostic::error(
                    span,
                    format!("this listing has over {MAX_WRITES} `w` commands, which is the limit"),
                ));
                Kind::Nothing
            }
            command => {
                self.reader.writes += usize::from(matches!(command, Command::Write(_)));
                Kind::Command(Box::new(command))
            }
        })
    }

    /// Makes the next statement an origin.
    fn open(&mut self, at: Address, block: Block) -> Kind {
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

    fn printed_address(&mut self, address: crate::paste::ShownAddress, line: &Line<'_>) {
        let opens = match self.block {
            Block::Open => None,
            Block::Unaddressed => Some(Block::Open),
            Block::Printed if !self.after_blank => None,
            _ => Some(Block::Printed),
        };
        if let Some(block) = opens {
            let offset = Expr { span: address.span, node: Node::Number(address.offset.into()) };
            let origin = self.open(Address { segment: None, offset }, block);
            self.push_statement(origin, address.span, Span::default(), false);
        }
        let program = &mut self.reader.program;
        program.shown_addresses.push((program.statements.len(), address));
        // An empty answer to the prompt ends the block.
        if line.code.is_empty() && line.comment.is_none() && line.bytes.is_none() {
            self.block = Block::Closed;
        }
    }

    /// A line of an `a` block. Leaves in `code` what follows its labels.
    fn code<'l>(&mut self, line: &Line<'l>, code: &mut &'l str) -> Read {
        let parser = line.parser;
        if let (Some(bytes), Some(address)) = (&line.bytes, line.address) {
            return shown::statement(
                line,
                bytes,
                address.offset,
                self.reader.dialect_of(self.file),
            );
        }
        while let Some((name, rest)) = parser.label(code) {
            match parser.new_name(name) {
                Ok(span) => self.define(name, span, Definition::Label),
                Err(error) => self.reader.report.add(*error),
            }
            *code = rest;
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
                Code::Instruction(instruction) => Kind::Instruction(instruction),
                Code::Data(unit, items) => Kind::Data(unit, items),
                Code::Origin(offset) => {
                    return Ok(self.open(Address { segment: None, offset }, Block::Open));
                }
                Code::Define(name, value) => {
                    let text = self.reader.program.sources.text(name).to_owned();
                    self.define(&text, name, Definition::Value(value));
                    return Ok(Kind::Nothing);
                }
                Code::Include(name) => {
                    // A label on this line is for the first byte of the file.
                    self.push_statement(Kind::Nothing, span, Span::default(), false);
                    self.reader.include(&name, span, self.source);
                    return Ok(Kind::Nothing);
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

    pub(super) fn define(&mut self, name: &str, span: Span, definition: Definition) {
        let program = &mut self.reader.program;
        program.names.define(name, span, self.file, program.statements.len(), definition);
    }

    fn push(&mut self, kind: Kind, line: &Line<'_>, code: &str) {
        let comment = self.comment(
            line,
            match kind {
                Kind::Instruction(_) | Kind::Data(..) => Subject::Code,
                Kind::Nothing => Subject::Nothing,
                _ => Subject::Other,
            },
        );
        let span = line
            .address
            .filter(|_| code.is_empty())
            .map_or(line.parser.span(code), |address| address.span);
        self.push_statement(kind, span, comment, line.bytes.is_some());
    }

    fn push_statement(&mut self, kind: Kind, span: Span, comment: Span, is_shown: bool) {
        self.reader.program.statements.push(Statement {
            kind,
            span,
            comment,
            file: self.file,
            origin: self.origin,
            is_shown,
        });
    }
}
