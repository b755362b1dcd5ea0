//! A line on the terminal that shows a run to be alive, once it has long been busy and silent.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use crossterm::cursor::MoveToColumn;
use crossterm::execute;
use crossterm::style::Print;
use crossterm::terminal::{Clear, ClearType};

const DELAY: Duration = Duration::from_secs(2);
const INTERVAL: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Progress {
    /// When the line is next written. `None` until the wait for that has begun.
    due: Option<Instant>,
    is_shown: bool,
}

impl Progress {
    /// Notes that the run is still busy.
    pub fn advance(&mut self, steps: u64) {
        let now = Instant::now();
        if *self.due.get_or_insert(now + DELAY) <= now && io::stderr().is_terminal() {
            rewrite_line(&format!("running: {} million steps", steps / 1_000_000));
            *self = Progress { due: Some(now + INTERVAL), is_shown: true };
        }
    }

    /// Takes the line away, and starts the wait afresh.
    pub fn clear(&mut self) {
        if std::mem::take(self).is_shown {
            rewrite_line("");
        }
    }
}

fn rewrite_line(text: &str) {
    // The run matters more than its progress.
    let _ = execute!(io::stderr(), MoveToColumn(0), Print(text), Clear(ClearType::UntilNewLine));
}
