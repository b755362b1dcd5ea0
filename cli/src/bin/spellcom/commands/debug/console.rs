//! Where the prompt's lines come from and its output goes. The guest shares both.

use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Read, StdoutLock, Write};

use encoding_rs_io::DecodeReaderBytesBuilder;
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;
use spellcom::assembler::{Diagnostic, Script, Sources, Span};
use spellcom::emulator::pc::{Host, Stream};
use spellcom::report::printable;
use yore::code_pages::CP437;

use crate::messages;

/// Far more than the 79 characters that DEBUG takes.
const MAX_LINE: usize = 1 << 20;
const END_OF_FILE: u8 = 0x1A;

pub struct Console {
    lines: Lines,
    stdin: BufReader<Box<dyn Read>>,
    stdout: BufWriter<StdoutLock<'static>>,
    /// The column at which the last line was typed.
    prompt_len: usize,
}

enum Lines {
    Typed(Box<DefaultEditor>),
    /// Once some of it is not UTF-8, it is a DOS file.
    Piped {
        is_dos: bool,
        count: usize,
    },
    Script {
        sources: Sources,
        lines: std::vec::IntoIter<(Span, String)>,
        last: Option<Span>,
    },
}

impl Console {
    pub fn new(script: Option<Script>) -> anyhow::Result<Console> {
        let lines = match script {
            Some(Script { sources, lines }) => {
                Lines::Script { sources, lines: lines.into_iter(), last: None }
            }
            None if io::stdin().is_terminal() => Lines::Typed(Box::new(DefaultEditor::new()?)),
            None => Lines::Piped { is_dos: false, count: 0 },
        };
        let stdin: Box<dyn Read> = match lines {
            Lines::Piped { .. } => Box::new(
                DecodeReaderBytesBuilder::new()
                    .utf8_passthru(true)
                    .strip_bom(true)
                    .build(io::stdin()),
            ),
            _ => Box::new(io::stdin()),
        };
        Ok(Console {
            lines,
            stdin: BufReader::with_capacity(1 << 16, stdin),
            stdout: BufWriter::new(io::stdout().lock()),
            prompt_len: 0,
        })
    }

    /// Someone is typing, and has seen each error as it came.
    pub fn is_interactive(&self) -> bool {
        matches!(self.lines, Lines::Typed(_))
    }

    pub fn is_script(&self) -> bool {
        matches!(self.lines, Lines::Script { .. })
    }

    /// Prompts for a line. `None` is the end of input.
    pub fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        self.prompt_len = prompt.len();
        let line = match &mut self.lines {
            Lines::Typed(editor) => {
                self.stdout.flush()?;
                return match editor.readline(prompt) {
                    Ok(line) => editor
                        .add_history_entry(&line)
                        .map(|_| Some(line))
                        .map_err(io::Error::other),
                    Err(ReadlineError::Interrupted) => Ok(Some(String::new())),
                    Err(ReadlineError::Eof) => Ok(None),
                    Err(error) => Err(io::Error::other(error)),
                };
            }
            Lines::Script { lines, last, .. } => lines.next().map(|(span, line)| {
                *last = Some(span);
                line
            }),
            Lines::Piped { .. } => {
                // Whoever drives us through a pipe may be waiting for the prompt.
                self.stdout.write_all(prompt.as_bytes())?;
                let line = self.piped_line()?;
                writeln!(self.stdout, "{}", printable(line.as_deref().unwrap_or_default()))?;
                return Ok(line);
            }
        };
        if let Some(line) = &line {
            writeln!(self.stdout, "{prompt}{}", printable(line))?;
        }
        Ok(line)
    }

    fn piped_line(&mut self) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        let end = loop {
            let is_fresh = self.stdin.buffer().is_empty();
            let buffer = self.peek()?;
            let is_not_utf8 = is_fresh
                && str::from_utf8(&buffer[buffer.len().min(3)..])
                    .is_err_and(|error| error.valid_up_to() > 0 && error.error_len().is_some());
            let len = buffer
                .iter()
                .position(|byte| matches!(byte, b'\r' | b'\n'))
                .unwrap_or(buffer.len());
            line.extend(&buffer[..len]);
            let (end, is_crlf, is_over) =
                (buffer.get(len).copied(), buffer[len..].starts_with(b"\r\n"), buffer.is_empty());
            self.stdin.consume(len + usize::from(end.is_some()) + usize::from(is_crlf));
            if let Lines::Piped { is_dos, .. } = &mut self.lines {
                *is_dos |= is_not_utf8;
            }
            if line.len() > MAX_LINE {
                return Err(io::Error::other("a line of the input is over 1 MiB long"));
            }
            if end == Some(b'\r')
                && !is_crlf
                && self.stdin.buffer().is_empty()
                && self.peek()?.starts_with(b"\n")
            {
                self.stdin.consume(1);
            }
            if end.is_some() || is_over {
                break end;
            }
        };
        let Lines::Piped { is_dos, count } = &mut self.lines else { return Ok(None) };
        if line.first() == Some(&END_OF_FILE) || line.is_empty() && end.is_none() {
            return Ok(None);
        }
        line.pop_if(|last| *last == END_OF_FILE);
        *count += 1;
        *is_dos |= str::from_utf8(&line).is_err();
        Ok(Some(if *is_dos {
            CP437.decode(&line).into_owned()
        } else {
            String::from_utf8_lossy(&line).into_owned()
        }))
    }

    pub fn say(&mut self, line: impl std::fmt::Display) -> io::Result<()> {
        writeln!(self.stdout, "{line}")
    }

    /// DEBUG's `^ Error`, under the place in `line` that `error` points at.
    pub fn point_at(&mut self, line: &str, error: &Diagnostic) -> io::Result<()> {
        let before = error.span.and_then(|span| line.get(..span.range().start)).unwrap_or_default();
        self.say(format_args!(
            "{:1$}^ Error",
            "",
            (self.prompt_len + before.chars().count()).min(200)
        ))
    }

    /// The cause of an error, which DEBUG keeps to itself, on standard error.
    pub fn explain(&mut self, error: Diagnostic) -> io::Result<()> {
        self.stdout.flush()?;
        let (sources, span, message) = match &self.lines {
            Lines::Script { sources, last, .. } => (Some(sources), *last, error.message),
            Lines::Piped { count, .. } => (None, None, format!("line {count}: {}", error.message)),
            Lines::Typed(_) => (None, None, error.message),
        };
        messages::show_one(Diagnostic { span, message, notes: Vec::new(), ..error }, sources);
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

/// The guest's handles, when they are not a terminal's.
impl Host for Console {
    fn is_console(&self, _: Stream) -> bool {
        false
    }

    fn peek(&mut self) -> io::Result<&[u8]> {
        if self.stdin.buffer().is_empty() {
            self.stdout.flush()?;
        }
        self.stdin.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.stdin.consume(count);
    }

    fn write(&mut self, _: Stream, bytes: &[u8]) -> io::Result<()> {
        self.stdout.write_all(bytes)
    }

    fn show(&mut self, text: &[u8]) -> io::Result<()> {
        self.stdout.write_all(text)
    }
}
