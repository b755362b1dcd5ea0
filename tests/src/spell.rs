//! Spells, and the random numbers that they seed.

/// A spell as STR2SEED leaves it.
#[derive(Debug, PartialEq, Eq)]
pub struct Spell {
    /// Its first eight letters and digits, in capitals.
    pub text: String,
    /// Their product.
    pub seed: u16,
}

impl Spell {
    /// Reads `typed` up to its first NUL.
    pub fn new(typed: &[u8]) -> Spell {
        let kept =
            typed.iter().take_while(|byte| **byte != 0).filter(|b| b.is_ascii_alphanumeric());
        let text: String = kept.take(8).map(|byte| char::from(byte.to_ascii_uppercase())).collect();
        let worths = text.bytes().map(|byte| match byte {
            b'A'..=b'Z' => u16::from(byte - b'A' + 1),
            _ => u16::from(byte - b'0' + b'Z' + 1),
        });
        let seed = worths.fold(0, |seed: u16, worth| match seed {
            0 => worth,
            _ => seed.wrapping_mul(worth),
        });
        Spell { text, seed }
    }

    /// The text as TEXTBLIT takes it, with two NULs.
    pub fn terminated(&self) -> Vec<u8> {
        [self.text.as_bytes(), b"\0\0"].concat()
    }

    /// What SPELL.COM prints for it.
    pub fn facts(&self) -> String {
        let Spell { text, seed } = self;
        let mut rand = Rand(u32::from(*seed));
        let numbers = [(); 5].map(|()| rand.roll().to_string()).join(" ");
        format!("{text} = {seed} ({seed:04X}h)\r\nrand: {numbers}\r\n")
    }
}

/// The state of Microsoft C 5.1's `rand`.
#[derive(Clone, Copy, Debug)]
pub struct Rand(pub u32);

impl Rand {
    /// The next number.
    pub fn roll(&mut self) -> u16 {
        self.0 = self.0.wrapping_mul(214_013).wrapping_add(2_531_011);
        (self.0 >> 16) as u16 & 0x7FFF
    }

    /// The next number from `low` up to `high`, going round past FFFFh if need be.
    pub fn between(&mut self, low: u16, high: u16) -> u16 {
        let values = u32::from(high.wrapping_sub(low)) + 1;
        low.wrapping_add((u32::from(self.roll()) % values) as u16)
    }
}
