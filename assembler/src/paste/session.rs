//! Follows the conversation in a pasted screen, to tell what was typed from what DEBUG printed.
//!
//! A plain script is the conversation in which DEBUG never speaks, and passes through whole.

use std::cell::LazyCell;
use std::ops::ControlFlow;

use super::frame::{Listing, is_code, opens_listing};
use super::{Line, ShownAddress, batch, screen, typography};
use crate::diagnostic::Diagnostic;
use crate::syntax::{Parser, leading_mnemonic, skip_blanks};

/// What DEBUG is doing, going by the last command.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Idle,
    Assembling {
        has_addresses: bool,
    },
    /// After `r` or `e`, which may take the next line.
    Asking,
    /// After `u` or `d`.
    Showing,
    /// After a command that runs the program or prints about it.
    Reporting,
}

/// The part of a line that counts.
struct Typed<'a> {
    text: &'a str,
    address: Option<screen::Printed<'a>>,
    bytes: Option<Vec<u8>>,
}

struct Session {
    state: State,
    /// A `-` prompt has been seen, so a line without one is output.
    has_prompts: bool,
    has_addresses: bool,
    after_addressed: bool,
    after_dump: bool,
}

pub fn read(
    file: Parser<'_>,
    listing: &Listing<'_>,
    is_unicode: bool,
    mut each: impl FnMut(&mut Line<'_>) -> ControlFlow<()>,
) {
    // Where a program is typed in, `u` and `d` only check it. Where none is, they are all we have.
    let is_typed_in = LazyCell::new(|| {
        let places_bytes = |line: &&str| {
            matches!(
                command_letter(screen::prompted(line).unwrap_or(line)),
                Some(b'a' | b'e' | b'f')
            ) && screen::addressed(line, false).is_none()
        };
        listing.lines.iter().any(|line| places_bytes(line) && opens_listing(line))
    });
    let mut session = Session {
        state: State::Idle,
        has_prompts: false,
        has_addresses: false,
        after_addressed: false,
        after_dump: false,
    };
    let mut warning = listing.title.map(|title| {
        Diagnostic::warning(
            file.span(title.trim_end()),
            "the text above the first command is taken for a title, and skipped",
        )
        .help("start such a line with `;`")
        .into()
    });
    for (index, line) in listing.lines.iter().enumerate() {
        let was_refused =
            listing.lines.get(index + 1).is_some_and(|next| screen::is_error_mark(next));
        if was_refused {
            continue;
        }
        if session.takes_code()
            && (listing.is_clean || !listing.is_echoed && typography::is_clean(line))
            && let mnemonic @ Some(_) = leading_mnemonic(line)
        {
            let (code, comment) = typography::split_comment(line);
            let (parser, in_transcript) = (file, session.has_prompts || session.has_addresses);
            if each(&mut Line {
                parser,
                code,
                mnemonic,
                comment,
                address: None,
                bytes: None,
                in_transcript,
                warning: None,
            })
            .is_break()
            {
                return;
            }
            continue;
        }
        if screen::is_error_mark(line) || screen::is_rule(line) || batch::is_remark(line) {
            continue;
        }
        let Some(typed) = session.typed(line, || *is_typed_in) else { continue };
        let unescaped = listing.is_echoed.then(|| batch::unescape(typed.text));
        let text = unescaped.as_deref().unwrap_or(typed.text);
        let (mut text, no_break_space) = typography::plain(text, is_unicode);
        if let Some(hyphen) = dump_hyphen(&text) {
            text.to_mut().replace_range(hyphen..=hyphen, " ");
        }
        let parser = Parser::new(&text, file.span(typed.text).start);
        if let Some(at) = no_break_space {
            let kept = Diagnostic::warning(
                parser.span(&text[at..at + 2]),
                "this no-break space becomes byte FF",
            );
            warning =
                Some(Box::new(kept.help("if a web page put it there, type a space in its place")));
        }
        let (code, comment) = typography::split_comment(&text);
        let code = typography::without_arrow(code);
        let address = typed.address.map(|printed| ShownAddress {
            segment: printed.segment,
            offset: printed.offset,
            span: file.span(printed.text),
        });
        let in_transcript = session.has_prompts || session.has_addresses;
        if each(&mut Line {
            parser,
            code,
            mnemonic: None,
            comment,
            address,
            bytes: typed.bytes,
            in_transcript,
            warning: warning.take(),
        })
        .is_break()
        {
            return;
        }
    }
}

fn command_letter(text: &str) -> Option<u8> {
    Parser::new(text, 0).is_command(text).then(|| text.as_bytes()[0].to_ascii_lowercase())
}

/// Where an `e` line made from a row of `d` still has the hyphen after its eighth byte.
fn dump_hyphen(text: &str) -> Option<usize> {
    let before = text.strip_prefix(['e', 'E'])?.split_once('-')?.0;
    let mut bytes = before
        .split(' ')
        .rev()
        .take_while(|byte| byte.len() == 2 && u8::from_str_radix(byte, 16).is_ok());
    (bytes.nth(7).is_some() && bytes.next().is_none()).then_some(before.len() + 1)
}

impl Session {
    /// Whether a line that starts with a mnemonic can only be typed code.
    fn takes_code(&self) -> bool {
        self.state == State::Assembling { has_addresses: false }
    }

    fn typed<'a>(&mut self, line: &'a str, is_typed_in: impl Fn() -> bool) -> Option<Typed<'a>> {
        let unaddressed = |text| Some(Typed { text, address: None, bytes: None });
        let (after_addressed, after_dump) =
            (std::mem::take(&mut self.after_addressed), std::mem::take(&mut self.after_dump));
        if let Some(typed) = screen::prompted(line) {
            let is_output =
                self.state == State::Reporting && !typed.is_empty() && !opens_listing(typed);
            if is_output {
                return None;
            }
            self.has_prompts = true;
            self.obey(typed);
            return unaddressed(typed);
        }
        let has_segment = line.as_bytes().get(4) == Some(&b':');
        if let Some((address, rest)) = screen::addressed(line, after_addressed)
            && (has_segment || self.state != State::Asking || screen::is_payload(rest))
        {
            (self.after_addressed, self.has_addresses) = (true, true);
            return match self.state {
                State::Reporting => None,
                State::Showing if is_typed_in() => None,
                _ => Some(self.addressed(address, rest, after_dump)),
            };
        }
        if self.state == State::Asking
            && let Some(typed) = screen::register_prompt(line)
        {
            return unaddressed(typed.inspect(|_| self.state = State::Idle)?);
        }
        let is_typed = match self.state {
            _ if line.is_empty() || line.starts_with(';') => true,
            _ if !self.has_prompts => !screen::is_write_report(line),
            State::Assembling { has_addresses: false } => {
                !batch::is_shell(line) && !screen::is_write_report(line)
            }
            State::Assembling { has_addresses: true } => {
                is_code(line)
                    || opens_listing(line)
                    || line.trim_end().ends_with(':') && !line.contains(' ')
            }
            State::Asking => opens_listing(line) || is_bytes(line),
            State::Idle => opens_listing(line),
            State::Showing | State::Reporting => false,
        };
        match self.state {
            State::Asking if is_typed && is_bytes(line) => self.state = State::Idle,
            _ if is_typed && command_letter(line).is_some() => self.obey(line),
            _ => {}
        }
        is_typed.then(|| unaddressed(line))?
    }

    fn obey(&mut self, command: &str) {
        let arguments =
            skip_blanks(typography::split_comment(command).0.get(1..).unwrap_or_default());
        self.state = match command_letter(command) {
            Some(b'a') => State::Assembling { has_addresses: false },
            Some(b'u' | b'd') => State::Showing,
            Some(b'r') if arguments.is_empty() => State::Reporting,
            Some(b'r' | b'e') if !arguments.contains([' ', '\t', ',', '"', '\'']) => State::Asking,
            Some(b'g' | b't' | b'p' | b's' | b'c' | b'h' | b'i' | b'?' | b'q') => State::Reporting,
            _ => State::Idle,
        };
    }

    fn addressed<'a>(
        &mut self,
        mut address: screen::Printed<'a>,
        rest: &'a str,
        after_dump: bool,
    ) -> Typed<'a> {
        let (mut text, mut bytes) = (rest, None);
        if let State::Assembling { .. } = self.state {
            self.state = State::Assembling { has_addresses: true };
        }
        let is_row = |(bytes, _): &(Vec<u8>, &str)| {
            bytes.len() > 1
                && screen::dumped(rest, true).is_some_and(|(_, row)| row.len() > bytes.len())
        };
        if let Some((shown, instruction)) =
            screen::unassembled(rest).filter(|found| !(after_dump && is_row(found)))
        {
            (text, bytes) = (instruction, Some(shown));
        } else if !matches!(self.state, State::Assembling { .. })
            && let Some((column, row)) = screen::dumped(rest, after_dump)
        {
            address.offset = address.offset.wrapping_add(if address.offset.is_multiple_of(16) {
                column
            } else {
                0
            });
            (text, bytes, self.after_dump) = (&rest[rest.len()..], Some(row), true);
        }
        Typed { text, address: Some(address), bytes }
    }
}

/// Whether `line` starts with a number or a string, as an answer to `r` or `e` does.
fn is_bytes(line: &str) -> bool {
    let first = crate::syntax::split_word(line).0;
    line.starts_with(['"', '\''])
        || matches!(crate::syntax::classify(first), crate::syntax::Word::Number(_))
}
