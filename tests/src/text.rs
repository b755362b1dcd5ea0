//! Text on the CGA's screen, a pixel at a time.

/// The bytes of the CGA's memory.
pub const VIDEO_SIZE: usize = 0x4000;

/// What TEXTBLIT is asked to draw.
#[derive(Clone, Debug)]
pub struct Text {
    /// Characters and changes of colour, then two NULs.
    pub bytes: Vec<u8>,
    /// The left edge.
    pub x: u16,
    /// The top edge.
    pub y: u16,
    /// The first colours: background in the high nibble, foreground in the low.
    pub colours: u8,
    /// Whether each row is doubled.
    pub is_tall: bool,
}

impl Text {
    /// Draws it on `video` in `font`, which has eight bytes for each of 256 glyphs.
    pub fn draw(&self, video: &mut [u8], font: &[u8]) {
        let (mut rest, mut left, mut colours) =
            (&self.bytes[..], usize::from(self.x), self.colours);
        let stretch = 1 + usize::from(self.is_tall);
        loop {
            match *rest {
                [] | [0, 0, ..] => return,
                [0, change, ..] => (colours, rest) = (change, &rest[2..]),
                [character, ..] => {
                    for (line, column) in (0..8 * stretch).flat_map(|l| (0..8).map(move |c| (l, c)))
                    {
                        let row = font[usize::from(character) * 8 + line / stretch];
                        let colour = if row << column >= 0x80 { colours } else { colours >> 4 };
                        plot(video, left + column, usize::from(self.y) + line, colour & 3);
                    }
                    (left, rest) = (left + 8, &rest[1..]);
                }
            }
        }
    }
}

fn plot(video: &mut [u8], x: usize, y: usize, colour: u8) {
    if x < 320 && y < 200 {
        let (byte, shift) = (&mut video[y % 2 * 0x2000 + y / 2 * 80 + x / 4], 6 - x % 4 * 2);
        *byte = (*byte & !(3 << shift)) | (colour << shift);
    }
}
