//! The PC's screen in the terminal's cells: text as text, and pixels as blocks or Braille dots.

use std::io::{self, Write};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::queue;
use crossterm::style::{Color, Colors, Print, ResetColor, SetColors};
use crossterm::terminal::{self, Clear, ClearType};
use spellcom_emulator::pc::{Cell, Picture, Rgb, Screen, cp437};

/// Indexed by the lit quarters, as bits from the top left.
const QUADRANTS: [char; 16] =
    [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];
/// The bit of a Braille pattern for each dot, from the top left.
const BRAILLE_BITS: [u32; 8] = [0, 3, 1, 4, 2, 5, 6, 7];

#[derive(Clone, Copy, PartialEq, Eq)]
struct Tile {
    symbol: char,
    ink: Rgb,
    paper: Rgb,
}

type Size = (usize, usize);

/// What the alternate screen shows, so that only changes are sent.
#[derive(Default)]
pub struct Live {
    screen: Option<Screen>,
    size: Size,
    rows: Vec<Vec<Tile>>,
}

impl Live {
    pub fn draw(&mut self, screen: &Screen, out: &mut impl Write) -> io::Result<()> {
        let size = terminal_size()?;
        if size == self.size && self.screen.as_ref() == Some(screen) {
            return Ok(());
        }
        let (mut rows, mut cursor) = (tiles(screen, size), screen.cursor());
        // A terminal with too few lines loses empty rows first, from the bottom.
        while rows.len() > size.1 {
            let is_spare =
                |&y: &usize| is_empty(&rows[y]) && cursor.is_none_or(|cursor| cursor.1 != y);
            let spare = (0..rows.len()).rfind(is_spare).unwrap_or(0);
            rows.remove(spare);
            cursor = cursor.map(|(x, y)| (x, if y > spare { y - 1 } else { y }));
        }
        let shape = |rows: &[Vec<Tile>]| (rows.len(), rows.first().map(Vec::len));
        if size != self.size || shape(&rows) != shape(&self.rows) {
            self.rows.clear();
            queue!(out, ResetColor, Clear(ClearType::All))?;
        }
        queue!(out, Hide)?;
        for (y, row) in rows.iter().enumerate() {
            let changed = |&x: &usize| self.rows.get(y).is_none_or(|old| old[x] != row[x]);
            if let (Some(first), Some(last)) =
                ((0..row.len()).find(changed), (0..row.len()).rfind(changed))
            {
                queue!(out, MoveTo(first as u16, y as u16))?;
                write_tiles(&row[first..=last], out)?;
            }
        }
        if let Some((x, y)) = cursor {
            queue!(out, MoveTo(x as u16, y as u16), Show)?;
        }
        *self = Live { screen: Some(screen.clone()), size, rows };
        Ok(())
    }
}

/// Prints a screen as ordinary lines, without the empty ones at its ends.
pub fn print(screen: &Screen, first_row: usize, out: &mut impl Write) -> io::Result<()> {
    let rows = tiles(screen, terminal_size()?);
    let end = rows.iter().rposition(|row| !is_empty(row)).map_or(0, |last| last + 1);
    for row in rows[..end].iter().skip(first_row).skip_while(|row| is_empty(row)) {
        write_tiles(row, out)?;
        queue!(out, ResetColor, Print('\n'))?;
    }
    Ok(())
}

fn terminal_size() -> io::Result<Size> {
    Ok(match terminal::size()? {
        (0, _) | (_, 0) => (80, 25),
        (columns, rows) => (columns.into(), rows.into()),
    })
}

fn is_empty(row: &[Tile]) -> bool {
    row.iter().all(|tile| tile.symbol == ' ' && tile.paper == [0; 3])
}

fn write_tiles(tiles: &[Tile], out: &mut impl Write) -> io::Result<()> {
    let colour = |[r, g, b]: Rgb| Color::Rgb { r, g, b };
    for run in tiles.chunk_by(|a, b| (a.ink, a.paper) == (b.ink, b.paper)) {
        let text: String = run.iter().map(|tile| tile.symbol).collect();
        queue!(out, SetColors(Colors::new(colour(run[0].ink), colour(run[0].paper))), Print(text))?;
    }
    Ok(())
}

fn tiles(screen: &Screen, (width, height): Size) -> Vec<Vec<Tile>> {
    let palette = screen.palette();
    if let Some(rows) = screen.cells() {
        let tile = |cell: &Cell| Tile {
            symbol: cp437::symbol(cell.character),
            ink: palette[usize::from(cell.foreground)],
            paper: palette[usize::from(cell.background)],
        };
        return rows.iter().map(|row| row.iter().take(width).map(tile).collect()).collect();
    }
    // About the shape of a text screen. Dots are finer than blocks, but dimmer.
    let columns = width.min(height * 10 / 3).min(320);
    let rows = height.min((columns * 5).div_ceil(16));
    let grid = (columns * 2, rows * if columns >= 160 { 2 } else { 4 });
    let (picture, dots_down) = (screen.picture(), grid.1 / rows);
    let tile = |column: usize, row: usize| {
        let dot = |index: usize| {
            average(&picture, palette, grid, column * 2 + index % 2, row * dots_down + index / 2)
        };
        two_tone(&(0..2 * dots_down).map(dot).collect::<Vec<_>>())
    };
    (0..rows).map(|row| (0..columns).map(|column| tile(column, row)).collect()).collect()
}

/// The colour of one dot of a grid that is laid over the picture.
fn average(picture: &Picture, palette: &[Rgb], grid: Size, x: usize, y: usize) -> Rgb {
    let span = |index: usize, dots: usize, pixels: usize| {
        let first = index * pixels / dots;
        first..((index + 1) * pixels / dots).max(first + 1)
    };
    let row =
        |y| span(x, grid.0, picture.width).map(move |x| palette[usize::from(picture.pixel(x, y))]);
    mix(span(y, grid.1, picture.height).flat_map(row))
}

fn mix(colours: impl Iterator<Item = Rgb>) -> Rgb {
    let (mut sums, mut count) = ([0; 3], 0);
    for colour in colours {
        sums = std::array::from_fn(|index| sums[index] + u32::from(colour[index]));
        count += 1;
    }
    sums.map(|sum| (sum / count.max(1)) as u8)
}

/// The best tile for four or eight dots: those brighter than the middle are its ink.
fn two_tone(dots: &[Rgb]) -> Tile {
    let brightness = |&[r, g, b]: &Rgb| 3 * u32::from(r) + 6 * u32::from(g) + u32::from(b);
    let (low, high) = dots
        .iter()
        .map(brightness)
        .fold((u32::MAX, 0), |(low, high), dot| (low.min(dot), high.max(dot)));
    let is_lit = |dot: &Rgb| brightness(dot) * 2 > low + high;
    let lit = (0..dots.len()).filter(|&index| is_lit(&dots[index]));
    let symbol = match dots.len() {
        _ if low == high => ' ',
        4 => QUADRANTS[lit.map(|index| 1 << index).sum::<usize>()],
        _ => char::from_u32(0x2800 + lit.map(|index| 1 << BRAILLE_BITS[index]).sum::<u32>())
            .unwrap_or(' '),
    };
    let part = |wanted: bool| mix(dots.iter().copied().filter(|dot| is_lit(dot) == wanted));
    Tile { symbol, ink: part(true), paper: part(false) }
}
