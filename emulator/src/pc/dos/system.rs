//! What DOS tells of itself: the date and time, the country, the disk and its switches.

use chrono::{Datelike, NaiveDate, NaiveTime, Timelike};

use super::name::{DRIVE_C, is_valid_drive};
use super::{DosError, memory};
use crate::cpu::Address;
use crate::cpu::Reg8::{AL, CH, CL, DH, DL};
use crate::cpu::Reg16::{AX, BX, CX, DI, DS, DX, ES, SI};
use crate::pc::service::{Call, Outcome};
use crate::pc::{bios, cp437, rom};

/// 5.0, with the major number in the low byte.
pub const VERSION: u16 = 0x0005;

/// DOS's own variables. All but those written when asked for are zero.
const fn variable(offset: u16) -> Address {
    Address { segment: 0x60, offset }
}
pub const IN_DOS: Address = variable(0x01);
const MEDIA_BYTE: Address = variable(0x02);
const DOUBLE_BYTE_RANGES: Address = variable(0x04);
const LIST_OF_LISTS: Address = variable(0x26);

const UNITED_STATES: u16 = 1;
const CODE_PAGE: u16 = 437;

/// The disk is given as 512 MB, half of it free, so that runs repeat and sums fit in 31 bits.
const SECTOR_SIZE: u16 = 512;
const SECTORS_PER_CLUSTER: u8 = 32;
const CLUSTERS: u16 = 0x8000;

fn country_information() -> Vec<u8> {
    // The date's order; the currency; the separators of thousands, decimals, dates and times; the
    // currency's place and digits; the 12-hour clock.
    let formats = b"\0\0$\0\0\0\0,\0.\0-\0:\0\0\x02\0";
    [&formats[..], &rom::pointer(rom::entry(rom::UPPER_CASE)), b",\0", &[0; 10]].concat()
}

impl Call<'_> {
    fn today(&self) -> NaiveDate {
        self.hardware.date_time(self.cpu.steps()).date()
    }

    /// Function 2Ah.
    pub(super) fn get_date(&mut self) {
        let date = self.today();
        self.set_words(&[(CX, date.year() as u16), (DX, (date.month() << 8 | date.day()) as u16)]);
        self.cpu.set_byte(AL, date.weekday().num_days_from_sunday() as u8);
    }

    /// Function 2Bh. Like 2Dh, it sets the guest's clock and never the host's.
    pub(super) fn set_date(&mut self) -> Outcome {
        let date = NaiveDate::from_ymd_opt(
            self.word(CX)?.into(),
            self.byte(DH)?.into(),
            self.byte(DL)?.into(),
        );
        self.set_moment(
            date.filter(|date| (1980..=2099).contains(&date.year())),
            Some(bios::time_of_day(self.cpu)),
        );
        Ok(())
    }

    /// Function 2Ch.
    pub(super) fn get_time(&mut self) {
        let time = bios::time_of_day(self.cpu);
        let hundredths = time.nanosecond() / 10_000_000;
        self.set_words(&[
            (CX, (time.hour() << 8 | time.minute()) as u16),
            (DX, (time.second() << 8 | hundredths) as u16),
        ]);
    }

    /// Function 2Dh.
    pub(super) fn set_time(&mut self) -> Outcome {
        let [hour, minute, second, hundredths] =
            [self.byte(CH)?, self.byte(CL)?, self.byte(DH)?, self.byte(DL)?].map(u32::from);
        let time = NaiveTime::from_hms_milli_opt(hour, minute, second, hundredths * 10);
        self.set_moment(Some(self.today()), time.filter(|_| hundredths < 100));
        Ok(())
    }

    fn set_moment(&mut self, date: Option<NaiveDate>, time: Option<NaiveTime>) {
        let moment = date.zip(time).map(|(date, time)| date.and_time(time));
        if let Some(moment) = moment {
            bios::set_date_time(self.cpu, self.hardware, moment);
        }
        self.cpu.set_byte(AL, if moment.is_some() { 0 } else { 0xFF });
    }

    /// Functions 1Bh and 1Ch.
    pub(super) fn allocation_info(&mut self, drive: u8) {
        if !is_valid_drive(drive) {
            return self.cpu.set_byte(AL, 0xFF);
        }
        self.cpu.write_byte(MEDIA_BYTE, 0xF8);
        self.set_pointer(DS, BX, MEDIA_BYTE);
        self.set_words(&[(CX, SECTOR_SIZE), (DX, CLUSTERS)]);
        self.cpu.set_byte(AL, SECTORS_PER_CLUSTER);
    }

    /// Function 36h.
    pub(super) fn free_space(&mut self) -> Outcome {
        if !is_valid_drive(self.byte(DL)?) {
            return self.reply(0xFFFF);
        }
        self.set_words(&[(BX, CLUSTERS / 2), (CX, SECTOR_SIZE), (DX, CLUSTERS)]);
        self.reply(SECTORS_PER_CLUSTER.into())
    }

    /// Function 33h.
    pub(super) fn break_function(&mut self) -> Outcome {
        let old = self.dos.break_flag;
        match self.byte(AL)? {
            0 => self.cpu.set_byte(DL, old),
            1 => self.dos.break_flag = self.byte(DL)? & 1,
            2 => {
                self.dos.break_flag = self.byte(DL)? & 1;
                self.cpu.set_byte(DL, old);
            }
            5 => self.cpu.set_byte(DL, DRIVE_C),
            6 => self.set_words(&[(BX, VERSION), (DX, 0)]),
            _ => self.cpu.set_byte(AL, 0xFF),
        }
        Ok(())
    }

    /// Function 37h. DOS 5 ignores a change.
    pub(super) fn switch_character(&mut self) -> Outcome {
        let detail = self.byte(AL)?;
        match detail {
            0 => self.cpu.set_byte(DL, b'/'),
            2 => self.cpu.set_byte(DL, 0xFF),
            _ => {}
        }
        self.cpu.set_byte(AL, if detail <= 3 { 0 } else { 0xFF });
        Ok(())
    }

    /// Function 52h. Of DOS's lists only the memory arena is in the guest's memory; the others end
    /// at once.
    pub(super) fn list_of_lists(&mut self) {
        self.cpu.write_word(LIST_OF_LISTS.add(0xFFFE), memory::FIRST_HEADER);
        self.cpu.write_bytes(LIST_OF_LISTS, &[0xFF; 0x20]);
        self.cpu.write_word(LIST_OF_LISTS.add(0x10), SECTOR_SIZE);
        self.cpu.write_bytes(
            LIST_OF_LISTS.add(0x20),
            b"\x03\x05\xFF\xFF\xFF\xFF\x04\x80\0\0\0\0NUL     ",
        );
        self.set_pointer(ES, BX, LIST_OF_LISTS);
    }

    /// Function 38h.
    pub(super) fn country(&mut self) -> Outcome {
        let country = match self.byte(AL)? {
            0xFF => self.word(BX)?,
            country => country.into(),
        };
        if country > UNITED_STATES {
            return Err(DosError::FileNotFound.into());
        }
        if self.word(DX)? != 0xFFFF {
            self.cpu.write_bytes(self.pointer(DS, DX)?, &country_information());
        }
        self.set_words(&[(AX, UNITED_STATES), (BX, UNITED_STATES)]);
        Ok(())
    }

    /// The far routine that the country information points at.
    pub(super) fn far_upper_case(&mut self) -> Outcome {
        if let letter @ 0x80.. = self.byte(AL)? {
            self.cpu.set_byte(AL, cp437::upper(letter));
        }
        let (offset, segment) = (self.cpu.pop(), self.cpu.pop());
        self.jump(Address::new(segment, offset))
    }

    /// Function 63h.
    pub(super) fn double_byte_table(&mut self) -> Outcome {
        if self.byte(AL)? != 0 {
            return Err(DosError::InvalidFunction.into());
        }
        self.set_pointer(DS, SI, DOUBLE_BYTE_RANGES);
        Ok(())
    }

    /// Function 65h.
    pub(super) fn extended_country(&mut self) -> Outcome {
        let text = match self.byte(AL)? & 0x7F {
            0x01 => {
                let header = [38, UNITED_STATES, CODE_PAGE].map(u16::to_le_bytes);
                let mut table = [&[1], header.as_flattened(), &country_information()].concat();
                table.truncate(self.word(CX)?.into());
                self.cpu.write_bytes(self.pointer(ES, DI)?, &table);
                self.cpu.set_word(CX, table.len() as u16);
                return Ok(());
            }
            0x02..=0x07 => return self.lacking_function(0x21, "a country's character tables"),
            0x20 => {
                self.cpu.set_byte(DL, cp437::upper(self.byte(DL)?));
                return Ok(());
            }
            0x21 => self.bytes(self.pointer(DS, DX)?, self.word(CX)?.into())?,
            0x22 => self.terminated(self.pointer(DS, DX)?, 0, 0x10000)?.unwrap_or_default(),
            0x23 => {
                let answer = self.byte(DL)?.to_ascii_uppercase();
                return self
                    .reply(b"NY".iter().position(|&letter| letter == answer).unwrap_or(2) as u16);
            }
            _ => return Err(DosError::InvalidFunction.into()),
        };
        let capitals: Vec<u8> = text.into_iter().map(cp437::upper).collect();
        self.cpu.write_bytes(self.pointer(DS, DX)?, &capitals);
        self.hardware.clock.charge(capitals.len() as u64);
        Ok(())
    }

    /// Function 66h.
    pub(super) fn code_page(&mut self) -> Outcome {
        match self.byte(AL)? {
            1 => self.set_words(&[(BX, CODE_PAGE), (DX, CODE_PAGE)]),
            2 if self.word(BX)? == CODE_PAGE => {}
            2 => return Err(DosError::FileNotFound.into()),
            _ => return Err(DosError::InvalidFunction.into()),
        }
        Ok(())
    }
}
