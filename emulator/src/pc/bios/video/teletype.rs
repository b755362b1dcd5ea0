//! Printing on the screen, and telling a program that only prints from one that draws.

use super::Video;
use super::page::{Page, ROWS, Spot, Window};
use crate::cpu::Cpu;
use crate::cpu::Reg8::{AL, BH, BL};
use crate::cpu::Reg16::{BP, CX, ES};
use crate::pc::hardware::display::{Display, Layout, START_ADDRESS};
use crate::pc::service::{Call, Outcome};

/// The first page of a text mode.
fn text_page(cpu: &Cpu, layout: Layout) -> &[u8] {
    &cpu.memory()[0xB_8000..][..layout.width() / 4 * ROWS]
}

impl Video {
    /// See [`crate::pc::Pc::drawing`].
    pub fn drawing(&self, cpu: &Cpu, display: &Display) -> Option<usize> {
        if !display.layout.is_text() || display.crtc_word(START_ADDRESS) != 0 {
            return Some(0);
        }
        let page = text_page(cpu, display.layout);
        if page == self.printed {
            return self.has_drawn.then_some(ROWS);
        }
        let same = page.iter().zip(&self.printed).take_while(|(now, then)| now == then);
        Some(same.count() / (page.len() / ROWS))
    }

    /// Notes that the host has seen all that is on the screen.
    pub(super) fn note_printed(&mut self, cpu: &Cpu, layout: Layout) {
        self.printed.clear();
        self.printed.extend(text_page(cpu, layout));
    }
}

impl Call<'_> {
    /// Prints at the cursor of the page on show. `colour` matters only in graphics modes.
    pub fn teletype(&mut self, text: &[u8], colour: u8) -> Outcome {
        self.bios.video.has_drawn =
            self.bios.video.drawing(self.cpu, &self.hardware.display).is_some();
        let page = self.shown_page();
        for &character in text {
            self.put(page, character, colour, false);
        }
        self.place_cursor();
        if !self.bios.video.has_drawn {
            self.bios.video.note_printed(self.cpu, page.layout);
            self.host.show(text)?;
        }
        Ok(())
    }

    /// The column of the cursor on the page on show.
    pub fn cursor_column(&self) -> u8 {
        self.shown_page().cursor(self.cpu).column
    }

    /// Function 13h.
    pub(super) fn write_string(&mut self) -> Outcome {
        let (options, page) = (self.byte(AL)?, self.page(self.byte(BH)?));
        let size = if options & 2 == 0 { 1 } else { 2 };
        let text =
            self.bytes(self.pointer(ES, BP)?, (usize::from(self.word(CX)?) * size).min(0x10000))?;
        let common_colour = if size == 1 { self.byte(BL)? } else { 0 };
        let (old_cursor, start) = (page.cursor(self.cpu), self.spot()?);
        page.set_cursor(self.cpu, start);
        for item in text.chunks(size) {
            self.put(page, item[0], *item.get(1).unwrap_or(&common_colour), true);
        }
        if options & 1 == 0 {
            page.set_cursor(self.cpu, old_cursor);
        }
        self.place_cursor();
        Ok(())
    }

    fn put(&mut self, page: Page, character: u8, colour: u8, recolour: bool) {
        self.hardware.clock.charge(1);
        let Spot { mut row, mut column } = page.cursor(self.cpu);
        match character {
            0x07 => {}
            0x08 => column = column.saturating_sub(1),
            b'\r' => column = 0,
            b'\n' => row = row.saturating_add(1),
            _ => {
                self.write_cell(page, page.cell(Spot { row, column }), character, colour, recolour);
                column = column.saturating_add(1);
            }
        }
        if usize::from(column) >= page.columns() {
            (row, column) = (row.saturating_add(1), 0);
        }
        if usize::from(row) >= ROWS {
            row = ROWS as u8 - 1;
            // The new line takes the attribute under the cursor.
            let fill = if page.layout.is_text() {
                page.read(self.cpu, page.cell(Spot { row, column }))[1]
            } else {
                0
            };
            let written = page.scroll(
                self.cpu,
                &Window { rows: 0..ROWS, columns: 0..page.columns() },
                1,
                fill,
            );
            self.charge_bytes(written);
        }
        page.set_cursor(self.cpu, Spot { row, column });
    }

    pub(super) fn write_cell(
        &mut self,
        page: Page,
        cell: usize,
        character: u8,
        colour: u8,
        recolour: bool,
    ) {
        page.write(self.cpu, cell, character, colour, recolour);
        self.hardware.clock.charge(if page.layout.is_text() { 3 } else { 127 });
    }
}
