//! INT 10h, for modes 0 to 6 and 13h.

mod colours;
mod fonts;
mod page;
mod teletype;

use self::page::{Page, ROWS, Spot, Window};
use super::data;
use crate::cpu::Reg8::{AH, AL, BH, BL, CH, CL, DH, DL};
use crate::cpu::Reg16::{AX, BX, CX, DX};
use crate::cpu::{Address, Cpu};
use crate::pc::hardware::display::{CURSOR_ADDRESS, CURSOR_SHAPE, Display, Layout, START_ADDRESS};
use crate::pc::screen::Screen;
use crate::pc::service::{Call, Outcome, lacking};

/// The CGA's mode control register in modes 0 to 6.
const MODE_CONTROLS: [u8; 7] = [0x2C, 0x28, 0x2D, 0x29, 0x2A, 0x2E, 0x1E];
/// Added to a mode, keeps the contents of video memory.
const KEEP_MEMORY: u8 = 0x80;
const UNDERLINE_CURSOR: u16 = 0x0607;

#[derive(Clone, Default)]
pub struct Video {
    /// The last screen that a change of mode wiped, if not blank.
    pub last_screen: Option<Screen>,
    /// Whether the program has done more than print since it set the mode.
    has_drawn: bool,
    /// The text page as printing alone left it.
    printed: Vec<u8>,
}

impl Video {
    pub(super) fn boot(&mut self, cpu: &mut Cpu, display: &mut Display) {
        // A colour monitor, and a VGA that is active and has 400 lines.
        cpu.write_bytes(data::VIDEO_SWITCHES, &[0x09, 0x51]);
        self.set_mode(cpu, display, 3);
    }

    /// `None` if there is no such mode.
    pub fn set_mode(&mut self, cpu: &mut Cpu, display: &mut Display, request: u8) -> Option<()> {
        let mode = request & !KEEP_MEMORY;
        let (layout, control) = match MODE_CONTROLS.get(usize::from(mode)) {
            Some(&control) => (Layout::of_control(control), control),
            None if mode == 0x13 => (Layout::Vga256, 0x29),
            None => return None,
        };
        let colour_select = if mode == 6 { 0x3F } else { 0x30 };
        *display = Display::new(layout, control);
        display.select_colours(colour_select);
        display.set_crtc_word(CURSOR_SHAPE, UNDERLINE_CURSOR);
        if request == mode {
            let blank = if layout.is_text() { [b' ', 0x07] } else { [0, 0] }.repeat(0x200);
            for offset in (0..layout.size()).step_by(blank.len()) {
                cpu.write_bytes(Address::new(layout.segment(), offset as u16), &blank);
            }
        }
        let page = Page::new(layout, 0);
        cpu.write_bytes(data::CURSORS, &[0; 16]);
        for (field, value) in [
            (data::MODE, mode),
            (data::PAGE, 0),
            (data::MODE_CONTROL, control),
            (data::COLOUR_SELECT, colour_select),
            (data::LAST_ROW, ROWS as u8 - 1),
            (data::VIDEO_OPTIONS, 0x60 | request & KEEP_MEMORY),
        ] {
            cpu.write_byte(field, value);
        }
        for (field, value) in [
            (data::COLUMNS, page.columns() as u16),
            (data::PAGE_SIZE, page.size()),
            (data::PAGE_START, 0),
            (data::CURSOR_SHAPE, UNDERLINE_CURSOR),
            (data::CRT_PORT, 0x3D4),
            (data::CHARACTER_HEIGHT, if layout.is_text() { 16 } else { 8 }),
        ] {
            cpu.write_word(field, value);
        }
        self.has_drawn = request != mode;
        self.note_printed(cpu, layout);
        Some(())
    }
}

impl Call<'_> {
    pub(super) fn video_service(&mut self) -> Outcome {
        match self.byte(AH)? {
            0x00 => self.change_mode(self.byte(AL)?)?,
            0x01 => {
                let shape = self.word(CX)?;
                self.cpu.write_word(data::CURSOR_SHAPE, shape);
                self.hardware.display.set_crtc_word(CURSOR_SHAPE, shape);
            }
            0x02 => self.move_cursor()?,
            0x03 => {
                let Spot { row, column } = self.page(self.byte(BH)?).cursor(self.cpu);
                self.set_words(&[
                    (DX, u16::from_be_bytes([row, column])),
                    (CX, self.cpu.read_word(data::CURSOR_SHAPE)),
                ]);
            }
            // The light pen has not been triggered.
            0x04 => self.cpu.set_byte(AH, 0),
            0x05 => self.show_page(self.byte(AL)? & 7),
            0x06 => self.scroll(1)?,
            0x07 => self.scroll(-1)?,
            0x08 => {
                let page = self.page(self.byte(BH)?);
                self.cpu.set_word(
                    AX,
                    u16::from_le_bytes(page.read(self.cpu, page.cell(page.cursor(self.cpu)))),
                );
                self.charge_bytes(if page.layout.is_text() { 0 } else { 1024 });
            }
            0x09 => self.repeat_character(true)?,
            0x0A => self.repeat_character(false)?,
            0x0B => self.set_cga_palette()?,
            0x0C => {
                let (x, y, colour) = (self.word(CX)?, self.word(DX)?, self.byte(AL)?);
                self.page(0).plot(self.cpu, x.into(), y.into(), colour);
            }
            0x0D => self.cpu.set_byte(
                AL,
                self.page(0).pixel(self.cpu, self.word(CX)?.into(), self.word(DX)?.into()),
            ),
            0x0E => self.teletype(&[self.byte(AL)?], self.cpu.byte(BL))?,
            0x0F => {
                let kept = self.cpu.read_byte(data::VIDEO_OPTIONS) & KEEP_MEMORY;
                self.cpu.set_byte(AL, self.cpu.read_byte(data::MODE) | kept);
                self.cpu.set_byte(AH, self.cpu.read_byte(data::COLUMNS));
                self.cpu.set_byte(BH, self.cpu.read_byte(data::PAGE));
            }
            0x10 => self.palette_service()?,
            0x11 => self.font_service()?,
            0x12 => match self.byte(BL)? {
                // A colour adapter with 256 KB.
                0x10 => self.set_words(&[(BX, 0x0003), (CX, 0x0009)]),
                0x30..=0x36 => self.cpu.set_byte(AL, 0x12),
                _ => {}
            },
            0x13 => self.write_string()?,
            0x1A => {
                if self.byte(AL)? == 0 {
                    // A VGA with a colour monitor.
                    self.cpu.set_word(BX, 0x0008);
                }
                self.cpu.set_byte(AL, 0x1A);
            }
            0x4F if self.byte(AL)? == 0x02 => {
                return self.lacking_function(0x10, "a VESA video mode");
            }
            // Unchanged registers are how a BIOS says that it has no VESA, TopView and the like.
            _ => {}
        }
        Ok(())
    }

    fn page(&self, number: u8) -> Page {
        Page::new(self.hardware.display.layout, number)
    }

    fn shown_page(&self) -> Page {
        self.page(self.cpu.read_byte(data::PAGE))
    }

    fn spot(&self) -> Outcome<Spot> {
        Ok(Spot { row: self.byte(DH)?, column: self.byte(DL)? })
    }

    fn change_mode(&mut self, mode: u8) -> Outcome {
        let (video, display) = (&mut self.bios.video, &mut self.hardware.display);
        let old = Screen::capture(display, self.cpu.memory());
        if video.set_mode(self.cpu, display, mode).is_none() {
            return lacking(format!("video mode {:02X}h (INT 10h AH=00h)", mode & !KEEP_MEMORY));
        }
        if !old.is_blank() {
            video.last_screen = Some(old);
        }
        self.charge_bytes(self.hardware.display.layout.size());
        Ok(())
    }

    fn move_cursor(&mut self) -> Outcome {
        let (page, to) = (self.page(self.byte(BH)?), self.spot()?);
        self.bios.video.has_drawn |= page.cell(to) != page.cell(page.cursor(self.cpu));
        page.set_cursor(self.cpu, to);
        self.place_cursor();
        Ok(())
    }

    /// Tells the adapter where the cursor of the page on show is.
    fn place_cursor(&mut self) {
        let page = self.shown_page();
        let cell = page.start() / 2 + page.cell(page.cursor(self.cpu)) as u16;
        self.hardware.display.set_crtc_word(CURSOR_ADDRESS, cell);
    }

    fn show_page(&mut self, number: u8) {
        let start = self.page(number).start();
        self.cpu.write_byte(data::PAGE, number);
        self.cpu.write_word(data::PAGE_START, start);
        self.hardware.display.set_crtc_word(START_ADDRESS, start / 2);
        self.place_cursor();
    }

    fn scroll(&mut self, direction: isize) -> Outcome {
        let page = self.shown_page();
        let span =
            |first: u8, last: u8, size: usize| usize::from(first)..size.min(usize::from(last) + 1);
        let window = Window {
            rows: span(self.byte(CH)?, self.byte(DH)?, ROWS),
            columns: span(self.byte(CL)?, self.byte(DL)?, page.columns()),
        };
        let count = match self.byte(AL)? {
            0 => ROWS as isize,
            count => count.into(),
        };
        let fill = self.byte(BH)?;
        let written = page.scroll(self.cpu, &window, count * direction, fill);
        self.charge_bytes(written);
        Ok(())
    }

    fn repeat_character(&mut self, recolour: bool) -> Outcome {
        let (page, character) = (self.page(self.byte(BH)?), self.byte(AL)?);
        let colour = if recolour { self.byte(BL)? } else { self.cpu.byte(BL) };
        let first = page.cell(page.cursor(self.cpu));
        for cell in first..first + usize::from(self.word(CX)?) {
            self.write_cell(page, cell, character, colour, recolour);
        }
        Ok(())
    }
}
