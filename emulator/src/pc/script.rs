//! Scripts of keys, such as `hello<Enter><Up*3>`.

use std::str::FromStr;
use std::time::Duration;

use thiserror::Error;

use super::keys::Key;

/// The most keys and pauses that one script can hold.
const MAX_KEYS: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stroke {
    Key(Key),
    Pause(Duration),
}

/// A script of keys. Text stands for itself; `<Enter>` names a key, `<Up*3>` repeats one, and
/// `<Wait*500>` pauses for that many milliseconds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Keys(pub(super) Vec<Stroke>);

/// What is wrong with a script of keys.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum KeysError {
    /// A name in angle brackets that is not a key's.
    #[error(
        "no key is named {0:?}; try <Enter>, <Esc>, <Up>, <F1>, <Ctrl-A>, <Up*3> or <Wait*500>"
    )]
    UnknownName(String),
    /// A `<` with no `>` after it.
    #[error("`<` is never closed; write <lt> for the character itself")]
    Unclosed,
    /// A character that code page 437 lacks.
    #[error("{0:?} is not in code page 437")]
    Untypable(char),
    /// More keys than a script can hold.
    #[error("more than {MAX_KEYS} keys")]
    TooMany,
}

impl FromStr for Keys {
    type Err = KeysError;

    fn from_str(script: &str) -> Result<Keys, KeysError> {
        let mut strokes = Vec::new();
        let script = script.replace("\r\n", "\r");
        let mut rest = script.chars();
        while let Some(character) = rest.next() {
            let (stroke, count) = if character == '<' {
                let (name, after) = rest.as_str().split_once('>').ok_or(KeysError::Unclosed)?;
                rest = after.chars();
                bracketed(name).ok_or_else(|| KeysError::UnknownName(name.to_owned()))?
            } else {
                let key = Key::from_char(character).ok_or(KeysError::Untypable(character))?;
                (Stroke::Key(key), 1)
            };
            if count > MAX_KEYS - strokes.len() {
                return Err(KeysError::TooMany);
            }
            strokes.extend(std::iter::repeat_n(stroke, count));
        }
        Ok(Keys(strokes))
    }
}

/// Reads what stands between `<` and `>`: a stroke, and how often it is repeated.
fn bracketed(text: &str) -> Option<(Stroke, usize)> {
    let (name, count) = match text.rsplit_once('*') {
        Some((name, count)) => (name, Some(count.parse::<u32>().ok()?)),
        None => (text, None),
    };
    if name.eq_ignore_ascii_case("wait") {
        let pause = Duration::from_millis(count.unwrap_or(1000).into());
        return Some((Stroke::Pause(pause), 1));
    }
    // No key has a longer name, and this bounds the recursion over modifiers.
    let key = Key::named(Some(name).filter(|name| name.len() <= 32)?)?;
    Some((Stroke::Key(key), count.unwrap_or(1) as usize))
}
