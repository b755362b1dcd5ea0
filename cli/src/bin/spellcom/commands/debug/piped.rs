//! Lines from standard input, taken one at a time, since the guest reads from it too.

use std::io::{self, BufRead};

use yore::code_pages::CP437;

/// Far more than the 79 characters that DEBUG takes.
const MAX_LINE: usize = 1 << 20;
const END_OF_FILE: u8 = 0x1A;

#[derive(Default)]
pub struct Piped {
    /// Some of the input is not UTF-8, so it is a DOS file.
    is_dos: bool,
    pub count: usize,
}

impl Piped {
    /// The next line, whether it ends in CRLF, LF or CR.
    pub fn line(&mut self, input: &mut impl BufRead) -> io::Result<Option<String>> {
        if self.count == 0 {
            // One line of a DOS file can pass for UTF-8, so look at all that has arrived.
            self.is_dos =
                str::from_utf8(input.fill_buf()?).is_err_and(|error| error.error_len().is_some());
        }
        let mut line = Vec::new();
        let end = loop {
            let buffer = input.fill_buf()?;
            let len = buffer
                .iter()
                .position(|byte| matches!(byte, b'\r' | b'\n'))
                .unwrap_or(buffer.len());
            let (end, is_over) = (buffer.get(len).copied(), buffer.is_empty());
            line.extend(&buffer[..len]);
            input.consume(len + usize::from(end.is_some()));
            if line.len() > MAX_LINE {
                return Err(io::Error::other("a line of the input is over 1 MiB long"));
            }
            if end.is_some() || is_over {
                break end;
            }
        };
        if end == Some(b'\r') && input.fill_buf()?.starts_with(b"\n") {
            input.consume(1);
        }
        if line.first() == Some(&END_OF_FILE) || line.is_empty() && end.is_none() {
            return Ok(None);
        }
        line.pop_if(|last| *last == END_OF_FILE);
        self.count += 1;
        self.is_dos |= str::from_utf8(&line).is_err();
        Ok(Some(
            if self.is_dos { CP437.decode(&line) } else { String::from_utf8_lossy(&line) }
                .into_owned(),
        ))
    }
}
