//! `spellcom run` on a terminal, which is a pane of tmux.

use std::fs;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use tempfile::TempDir;

/// Prints `ready`, hooks the keyboard and moves the cursor, so that the run takes the whole
/// terminal, and then loops with interrupts off.
const ENDLESS: &str = "a 100
MOV AX,2509\nINT 21\nMOV AH,2\nMOV DX,0500\nINT 10
MOV AH,9\nMOV DX,TEXT\nINT 21\nCLI\nJMP $\nTEXT: DB 'ready$'\n";

/// A tmux server of its own, with one run of spellcom between two looks at the terminal's modes.
struct Pane(TempDir);

impl Pane {
    fn run(arguments: &str) -> Pane {
        let pane = Pane(tempfile::tempdir().unwrap());
        fs::write(pane.0.path().join("endless.dbg"), ENDLESS).unwrap();
        // The trap lets the shell outlive a Ctrl-C that arrives as a signal.
        let script = format!(
            r#"trap : INT; echo before; stty -a >before; "$0" >/dev/null 2>&1
            sh -c 'echo $$ >pid; exec "$0" run {arguments}' "$0"
            status=$?; stty -a >after; echo "status $status"; exec cat"#
        );
        let spellcom = env!("CARGO_BIN_EXE_spellcom");
        pane.tmux(&["new-session", "-d", "-x", "100", "-y", "40", "sh", "-c", &script, spellcom]);
        pane
    }

    fn command(&self) -> Command {
        let mut command = Command::new("tmux");
        command.current_dir(&self.0).args(["-u", "-f", "/dev/null", "-S"]);
        command.arg(self.0.path().join("socket"));
        command
    }

    fn tmux(&self, arguments: &[&str]) -> String {
        let output = self.command().args(arguments).output().expect("tmux is installed");
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn wait_for(&self, is_ready: impl Fn(&str) -> bool) -> String {
        let mut screen = String::new();
        for _ in 0..600 {
            screen = self.tmux(&["capture-pane", "-p"]);
            if is_ready(&screen) {
                return screen;
            }
            sleep(Duration::from_millis(50));
        }
        panic!("the pane shows:\n{screen}");
    }

    /// Whether the alternate screen is on, the cursor shows, and lines wrap.
    fn modes(&self) -> String {
        self.tmux(&["display", "-p", "#{alternate_on} #{cursor_flag} #{wrap_flag}"]).trim().into()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn assert_restored_with(&self, status: u8) {
        let screen = self.wait_for(|screen| screen.contains("status "));
        assert!(screen.starts_with("before\n"), "{screen}");
        assert!(screen.contains(&format!("status {status}\n")), "{screen}");
        assert_eq!(self.read("before"), self.read("after"));
        assert_eq!(self.modes(), "0 1 1");
    }
}

impl Drop for Pane {
    fn drop(&mut self) {
        self.command().arg("kill-server").output().ok();
    }
}

#[test]
#[ignore = "needs tmux"]
fn the_card_shows_until_a_key() {
    let pane = Pane::run("SPELL.COM NeilO");
    let is_braille = |symbol: &char| ('\u{2801}'..='\u{28FF}').contains(symbol);
    pane.wait_for(|screen| screen.chars().filter(is_braille).count() > 200);
    assert_eq!(pane.modes(), "1 0 0");
    pane.tmux(&["send-keys", "x"]);
    pane.assert_restored_with(0);
}

#[test]
#[ignore = "needs tmux"]
fn control_c_ends_an_endless_loop() {
    let pane = Pane::run("endless.dbg");
    pane.wait_for(|screen| screen.contains("ready"));
    pane.tmux(&["send-keys", "C-c"]);
    pane.assert_restored_with(130);
}

#[test]
#[ignore = "needs tmux"]
fn a_signal_restores_the_terminal() {
    for (signal, status) in [("HUP", 129), ("TERM", 143)] {
        let pane = Pane::run("endless.dbg");
        pane.wait_for(|screen| screen.contains("ready"));
        let kill = format!("kill -{signal} {}", pane.read("pid"));
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        pane.assert_restored_with(status);
    }
}
