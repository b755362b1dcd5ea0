//! The terminal's keys as the PC's.

use std::io;
use std::time::Duration;

use crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};
use spellcom_emulator::pc::{Key, Modifiers, Pc};

#[derive(PartialEq, Eq)]
pub enum Typed {
    ControlC,
    Other,
}

/// Presses the keys that have been typed. Ctrl-C is ours, so that it ends any program.
pub fn forward(pc: &mut Pc) -> io::Result<Typed> {
    while event::poll(Duration::ZERO)? {
        let Some(event) = event::read()?.as_key_press_event() else { continue };
        if event.code == KeyCode::Char('c') && event.modifiers == KeyModifiers::CONTROL {
            return Ok(Typed::ControlC);
        }
        if let Some(key) = translate(event) {
            pc.press(key);
        }
    }
    Ok(Typed::Other)
}

fn translate(event: KeyEvent) -> Option<Key> {
    let key = match event.code {
        KeyCode::Char(character) => Key::from_char(character),
        KeyCode::F(number) => Key::named(&format!("F{number}")),
        KeyCode::BackTab => Key::named("Shift-Tab"),
        // The other keys that a PC has go by the same names.
        code => Key::named(&format!("{code:?}")),
    };
    let pairs = [
        (KeyModifiers::SHIFT, Modifiers::SHIFT),
        (KeyModifiers::CONTROL, Modifiers::CTRL),
        (KeyModifiers::ALT, Modifiers::ALT),
    ];
    let held = pairs.into_iter().filter(|pair| event.modifiers.contains(pair.0));
    Some(key?.with(held.map(|pair| pair.1).collect()))
}
