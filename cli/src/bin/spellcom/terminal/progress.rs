//! A line on the terminal that shows a long run to be alive.

use std::io::{self, IsTerminal};

use crossterm::cursor::MoveToColumn;
use crossterm::execute;
use crossterm::style::Print;
use crossterm::terminal::{Clear, ClearType};

/// Dropping it takes it off the terminal.
pub struct Progress;

impl Progress {
    /// `None` if standard error is no terminal.
    pub fn show(steps: u64) -> Option<Progress> {
        io::stderr().is_terminal().then(|| {
            rewrite_line(&format!("running: {} million steps", steps / 1_000_000));
            Progress
        })
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        rewrite_line("");
    }
}

fn rewrite_line(text: &str) {
    // The run matters more than its progress.
    let _ = execute!(io::stderr(), MoveToColumn(0), Print(text), Clear(ClearType::UntilNewLine));
}
