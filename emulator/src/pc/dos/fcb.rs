//! The file functions of DOS 1, which work through file control blocks.
//!
//! An FCB holds its file's name and folder, and the file is opened for each transfer. So nothing
//! runs out when a program never closes its files, as many do not.

use super::DosError;
use super::drive::{Entry, Place};
use super::handles::Device;
use super::name::{DRIVE_C, Name, is_valid_drive};
use super::parse::FcbName;
use super::paths::Search;
use super::transfer::TRANSFER_STEPS;
use crate::cpu::Address;
use crate::cpu::Reg8::AL;
use crate::cpu::Reg16::{CX, DS, DX};
use crate::pc::cp437;
use crate::pc::service::{Call, Detour, Outcome, lacking};

const BLOCK: u16 = 0x0C;
const RECORD_SIZE: u16 = 0x0E;
const FILE_SIZE: u16 = 0x10;
const NEW_NAME: u16 = 0x11;
/// In the part that is reserved for DOS.
const FOLDER: u16 = 0x18;
const RECORD: u16 = 0x20;
const RANDOM_RECORD: u16 = 0x21;

const RECORDS_PER_BLOCK: u32 = 128;
const USUAL_RECORD_SIZE: u16 = 128;
const EXTENDED: u8 = 0xFF;
const EXTENSION_SIZE: u16 = 7;

const DONE: u8 = 0;
const NO_DATA_OR_ROOM: u8 = 1;
const WRAPS_SEGMENT: u8 = 2;
const PARTIAL_RECORD: u8 = 3;
const FAILED: u8 = 0xFF;

#[derive(Clone, Copy)]
struct Fcb {
    at: Address,
    /// Those of an extended FCB.
    attributes: Option<u8>,
}

impl Call<'_> {
    pub(super) fn fcb_function(&mut self, function: u8) -> Outcome {
        let at = self.pointer(DS, DX)?;
        let fcb = match self.bytes(at, 1)?[0] {
            EXTENDED => Fcb {
                at: at.add(EXTENSION_SIZE),
                attributes: Some(self.cpu.read_byte(at.add(EXTENSION_SIZE - 1))),
            },
            _ => Fcb { at, attributes: None },
        };
        let transfers = matches!(function, 0x14 | 0x15 | 0x21 | 0x22 | 0x27 | 0x28);
        let outcome = if transfers {
            self.fcb_transfer(fcb, function)
        } else {
            self.fcb_request(fcb, function).map(|()| DONE)
        };
        let status = match outcome {
            Err(Detour::Error(error)) => {
                self.dos.last_error = Some(error);
                if transfers { NO_DATA_OR_ROOM } else { FAILED }
            }
            outcome => outcome?,
        };
        self.cpu.set_byte(AL, status);
        Ok(())
    }

    fn fcb_request(&mut self, fcb: Fcb, function: u8) -> Outcome {
        match function {
            0x0F => self.fcb_open(fcb, false)?,
            0x16 => self.fcb_open(fcb, true)?,
            0x10 => {
                let place = self.opened_place(fcb)?;
                self.dos.drive()?.find(place)?;
            }
            0x11 => {
                let search = self.fcb_search(fcb)?;
                self.fcb_find(fcb, search)?;
            }
            0x12 => {
                self.fcb_find(fcb, Search::from_bytes(&self.cpu.read_bytes(fcb.at, Search::SIZE)))?
            }
            0x13 => {
                self.for_each_match(fcb, |call, place| Ok(call.dos.drive()?.delete(place)?))?
            }
            0x17 => {
                let template = self.name_at(fcb.at.add(NEW_NAME))?;
                self.for_each_match(fcb, |call, place| {
                    let name = Name(std::array::from_fn(|i| {
                        if template.0[i] == b'?' { place.name.0[i] } else { template.0[i] }
                    }));
                    Ok(call.dos.drive()?.rename(place, Place { name, ..place })?)
                })?;
            }
            0x23 => {
                let size = self.fcb_search(fcb)?.next(self.dos.drive()?)?.size();
                self.set_random_record(fcb, size.div_ceil(self.record_size(fcb)));
            }
            _ => self.set_random_record(fcb, self.current_record(fcb)),
        }
        Ok(())
    }

    fn name_at(&self, at: Address) -> Outcome<Name> {
        let bytes = self.bytes(at, 11)?;
        Ok(Name(std::array::from_fn(|index| cp437::upper(bytes[index]))))
    }

    /// A search for the FCB's name in the current directory.
    fn fcb_search(&mut self, fcb: Fcb) -> Outcome<Search> {
        if !is_valid_drive(self.cpu.read_byte(fcb.at)) {
            return Err(DosError::InvalidDrive.into());
        }
        let mut name = self.name_at(fcb.at.add(1))?;
        let (stem, extension) = name.0.split_at_mut(8);
        for field in [stem, extension] {
            field.iter_mut().skip_while(|byte| **byte != b'*').for_each(|byte| *byte = b'?');
        }
        let drive = self.dos.drive()?;
        let folder = drive.folder(&drive.current.clone())?;
        Ok(Search {
            pattern: Place { folder, name },
            attributes: fcb.attributes.unwrap_or(0),
            position: 0,
        })
    }

    fn opened_place(&self, fcb: Fcb) -> Outcome<Place> {
        Ok(Place {
            folder: self.cpu.read_word(fcb.at.add(FOLDER)).into(),
            name: self.name_at(fcb.at.add(1))?,
        })
    }

    fn fcb_open(&mut self, fcb: Fcb, creates: bool) -> Outcome {
        let mut search = self.fcb_search(fcb)?;
        if Device::named(&search.pattern.name).is_some() {
            return lacking("opening a device through an FCB");
        }
        let drive = self.dos.drive()?;
        if creates {
            drive.create_file(search.pattern, search.attributes)?;
        }
        let entry = search
            .next(drive)
            .ok()
            .filter(|entry| !entry.is_directory())
            .ok_or(DosError::FileNotFound)?;
        let stamp = entry.stamp();
        let words = [
            0,
            USUAL_RECORD_SIZE,
            entry.size() as u16,
            (entry.size() >> 16) as u16,
            stamp.date,
            stamp.time,
            search.pattern.folder as u16,
            0,
            0,
            0,
        ];
        self.cpu.write_bytes(fcb.at, &FcbName { drive: DRIVE_C, name: entry.name }.bytes());
        self.cpu.write_bytes(fcb.at.add(BLOCK), words.map(u16::to_le_bytes).as_flattened());
        Ok(())
    }

    /// Functions 11h and 12h: the match goes to the DTA, as a drive and a directory entry.
    fn fcb_find(&mut self, fcb: Fcb, mut search: Search) -> Outcome {
        let entry = search.next(self.dos.drive()?);
        self.cpu.write_bytes(fcb.at.add(1), &search.bytes()[1..]);
        let extension = fcb
            .attributes
            .map_or(Vec::new(), |attributes| vec![EXTENDED, 0, 0, 0, 0, 0, attributes]);
        self.cpu.write_bytes(
            self.dos.dta,
            &[extension, vec![DRIVE_C], directory_entry(&entry?)].concat(),
        );
        Ok(())
    }

    /// Succeeds if the action does for any match.
    fn for_each_match(
        &mut self,
        fcb: Fcb,
        action: impl Fn(&mut Self, Place) -> Outcome,
    ) -> Outcome {
        let mut search = self.fcb_search(fcb)?;
        let mut outcome = Err(DosError::FileNotFound.into());
        while let Ok(entry) = search.next(self.dos.drive()?) {
            let place = Place { name: entry.name, ..search.pattern };
            if ![Name::DOT, Name::DOT_DOT].contains(&entry.name) {
                outcome = outcome.or(action(self, place));
            }
        }
        outcome
    }

    fn record_size(&self, fcb: Fcb) -> u32 {
        match self.cpu.read_word(fcb.at.add(RECORD_SIZE)) {
            0 => USUAL_RECORD_SIZE.into(),
            size => size.into(),
        }
    }

    fn current_record(&self, fcb: Fcb) -> u32 {
        u32::from(self.cpu.read_word(fcb.at.add(BLOCK))) * RECORDS_PER_BLOCK
            + u32::from(self.cpu.read_byte(fcb.at.add(RECORD)))
    }

    fn set_current_record(&mut self, fcb: Fcb, record: u32) {
        self.cpu.write_word(fcb.at.add(BLOCK), (record / RECORDS_PER_BLOCK) as u16);
        self.cpu.write_byte(fcb.at.add(RECORD), (record % RECORDS_PER_BLOCK) as u8);
    }

    /// The field has its fourth byte only for small records.
    fn random_record_size(&self, fcb: Fcb) -> usize {
        if self.record_size(fcb) < 64 { 4 } else { 3 }
    }

    fn random_record(&self, fcb: Fcb) -> u32 {
        let bytes = self.cpu.read_bytes(fcb.at.add(RANDOM_RECORD), self.random_record_size(fcb));
        bytes.iter().rfold(0, |record, &byte| record << 8 | u32::from(byte))
    }

    fn set_random_record(&mut self, fcb: Fcb, record: u32) {
        self.cpu.write_bytes(
            fcb.at.add(RANDOM_RECORD),
            &record.to_le_bytes()[..self.random_record_size(fcb)],
        );
    }

    /// The sequential (14h, 15h), random (21h, 22h) and block (27h, 28h) reads and writes.
    fn fcb_transfer(&mut self, fcb: Fcb, function: u8) -> Outcome<u8> {
        let (is_sequential, is_block) = (function < 0x20, function >= 0x27);
        let first = if is_sequential { self.current_record(fcb) } else { self.random_record(fcb) };
        let count = if is_block { self.word(CX)?.into() } else { 1 };
        if is_block {
            self.cpu.set_word(CX, 0);
        }
        let size = self.record_size(fcb);
        let fitting = count.min((0x10000 - u32::from(self.dos.dta.offset)) / size);
        if fitting == 0 && count > 0 {
            return Ok(WRAPS_SEGMENT);
        }
        let wanted = (fitting * size) as usize;
        let moved = self.move_records(
            fcb,
            first.wrapping_mul(size),
            wanted,
            matches!(function, 0x15 | 0x22 | 0x28),
        )?;
        let records = (moved as u32).div_ceil(size);
        let next = first.wrapping_add(if is_sequential || is_block { records } else { 0 });
        self.set_current_record(fcb, next);
        if is_block {
            self.set_random_record(fcb, next);
            self.cpu.set_word(CX, records as u16);
        }
        Ok(match moved {
            _ if !(moved as u32).is_multiple_of(size) => PARTIAL_RECORD,
            _ if moved < wanted => NO_DATA_OR_ROOM,
            _ if fitting < count => WRAPS_SEGMENT,
            _ => DONE,
        })
    }

    /// Moves bytes between the file and the DTA, and gives their number.
    fn move_records(
        &mut self,
        fcb: Fcb,
        position: u32,
        length: usize,
        writes: bool,
    ) -> Outcome<usize> {
        let place = self.opened_place(fcb)?;
        let mut file = self.dos.drive()?.open_file(place, writes)?;
        file.position = position;
        self.hardware.clock.charge(TRANSFER_STEPS);
        self.charge_bytes(length);
        if writes {
            let bytes = self.bytes(self.dos.dta, length)?;
            let written = self.dos.drive()?.write(&mut file, &bytes)?;
            self.cpu.write_bytes(fcb.at.add(FILE_SIZE), &file.size()?.to_le_bytes());
            return Ok(written);
        }
        let mut bytes = file.read(length as u64)?;
        let read = bytes.len();
        bytes.resize(read.next_multiple_of(self.record_size(fcb) as usize), 0);
        self.cpu.write_bytes(self.dos.dta, &bytes);
        Ok(read)
    }
}

fn directory_entry(entry: &Entry) -> Vec<u8> {
    let stamp = entry.stamp();
    let times = [stamp.time, stamp.date, 0].map(u16::to_le_bytes);
    [
        &entry.name.0[..],
        &[entry.attributes],
        &[0; 10],
        times.as_flattened(),
        &entry.size().to_le_bytes(),
    ]
    .concat()
}
