//! Handles: opening, reading, writing and duplicating files and devices.

use super::DosError;
use super::drive::{File, Stamp};
use super::name::Name;
use crate::cpu::Reg8::{AL, BL, CL, DL};
use crate::cpu::Reg16::{BX, CX, DS, DX, SI};
use crate::cpu::{Address, Cpu};
use crate::pc::host::Stream;
use crate::pc::rom;
use crate::pc::service::{Call, Outcome};

const CLOSED: u8 = 0xFF;
const STANDARD_HANDLES: u16 = 20;
/// Where a PSP has the size of its table of handles, and then a pointer to it.
const TABLE_SIZE: u16 = 0x32;
const TABLE_POINTER: u16 = 0x34;
/// The steps that a transfer to or from a file counts for, besides its bytes.
pub const TRANSFER_STEPS: u64 = 100;

const READ: u8 = 0;
const WRITE: u8 = 1;
const READ_WRITE: u8 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Device {
    Console,
    Null,
    /// A serial port or a printer, with nothing attached.
    Port,
    /// A standard handle, which the host may have redirected.
    Standard(Stream),
}

impl Device {
    /// A device has its name in every directory, with any extension.
    pub fn named(name: &Name) -> Option<Device> {
        match name.stem() {
            b"CON" => Some(Device::Console),
            b"NUL" => Some(Device::Null),
            b"AUX" | b"PRN" | [b'C', b'O', b'M', b'1'..=b'4'] | [b'L', b'P', b'T', b'1'..=b'3'] => {
                Some(Device::Port)
            }
            _ => None,
        }
    }
}

pub enum Target {
    File(File),
    Device(Device),
}

/// What one or more handles refer to.
pub struct Opening {
    pub target: Target,
    access: u8,
    handles: u32,
    /// Console input comes byte by byte, with no editing.
    pub is_raw: bool,
}

/// What to do when a file to open exists, and when it does not.
#[derive(Clone, Copy)]
struct Intent {
    opens: bool,
    replaces: bool,
    creates: bool,
}

pub fn standard_openings() -> Vec<Option<Opening>> {
    let standard = [Stream::Input, Stream::Output, Stream::Error].map(Device::Standard);
    let opening = |device| {
        Some(Opening {
            target: Target::Device(device),
            access: READ_WRITE,
            handles: 1,
            is_raw: false,
        })
    };
    standard.into_iter().chain([Device::Port; 2]).map(opening).collect()
}

/// Writes a table with the five standard handles into a PSP.
pub fn write_standard_table(cpu: &mut Cpu, table: Address) {
    cpu.write_bytes(table, &[CLOSED; STANDARD_HANDLES as usize]);
    cpu.write_bytes(table, &[0, 1, 2, 3, 4]);
    set_table(cpu, table.segment, table, STANDARD_HANDLES);
}

fn set_table(cpu: &mut Cpu, psp: u16, table: Address, size: u16) {
    cpu.write_word(Address::new(psp, TABLE_SIZE), size);
    cpu.write_bytes(Address::new(psp, TABLE_POINTER), &rom::pointer(table));
}

impl Call<'_> {
    /// The table of handles and its size.
    fn table(&self) -> (Address, u16) {
        let psp = Address::new(self.dos.psp, 0);
        (
            rom::read_pointer(self.cpu, psp.add(TABLE_POINTER)),
            self.cpu.read_word(psp.add(TABLE_SIZE)),
        )
    }

    fn slot(&self, handle: u16) -> Result<Address, DosError> {
        let (table, size) = self.table();
        (handle < size).then(|| table.add(handle)).ok_or(DosError::InvalidHandle)
    }

    fn free_handle(&mut self) -> Result<u16, DosError> {
        let (table, size) = self.table();
        self.charge_bytes(size.into());
        (0..size)
            .find(|&handle| self.cpu.read_byte(table.add(handle)) == CLOSED)
            .ok_or(DosError::TooManyFiles)
    }

    pub(super) fn opening(&mut self, handle: u16) -> Outcome<&mut Opening> {
        let index = usize::from(self.cpu.read_byte(self.slot(handle)?));
        Ok(self
            .dos
            .openings
            .get_mut(index)
            .and_then(Option::as_mut)
            .ok_or(DosError::InvalidHandle)?)
    }

    /// The device behind a handle, as the host has set it up; `None` for a file.
    pub(super) fn device(&mut self, handle: u16) -> Outcome<Option<Device>> {
        let Target::Device(device) = self.opening(handle)?.target else {
            return Ok(None);
        };
        Ok(Some(match device {
            Device::Standard(stream) if self.host.is_console(stream) => Device::Console,
            // Scripted keys stand in for a standard input that has nothing at all to give.
            Device::Standard(Stream::Input)
                if self.hardware.keyboard.was_scripted
                    && self.dos.console.last_input.is_none()
                    && self.host.peek()?.is_empty() =>
            {
                Device::Console
            }
            device => device,
        }))
    }

    /// Functions 3Ch and 5Bh.
    pub(super) fn create(&mut self, replaces: bool) -> Outcome {
        let intent = Intent { opens: false, replaces, creates: true };
        self.open_path(&self.path(DS, DX)?, READ_WRITE, self.byte(CL)?, intent).map(drop)
    }

    /// Function 3Dh.
    pub(super) fn open(&mut self) -> Outcome {
        let intent = Intent { opens: true, replaces: false, creates: false };
        self.open_path(&self.path(DS, DX)?, self.byte(AL)?, 0, intent).map(drop)
    }

    /// Function 6Ch.
    pub(super) fn extended_open(&mut self) -> Outcome {
        let action = self.byte(DL)?;
        if action & 0x0F > 2 || action >> 4 > 1 {
            return Err(DosError::InvalidFunction.into());
        }
        let intent = Intent {
            opens: action & 1 != 0,
            replaces: action & 2 != 0,
            creates: action & 0x10 != 0,
        };
        let done =
            self.open_path(&self.path(DS, SI)?, self.byte(BL)?, self.cpu.byte(CL), intent)?;
        self.cpu.set_word(CX, done);
        Ok(())
    }

    /// Function 5Ah: adds a name that is not in use to the directory at DS:DX.
    pub(super) fn create_temporary(&mut self) -> Outcome {
        let mut directory = self.path(DS, DX)?;
        if !matches!(directory.last(), Some(b'\\' | b'/')) {
            directory.push(b'\\');
        }
        let mut number = self.cpu.steps() as u32;
        loop {
            let path = [&directory, format!("{number:08X}").as_bytes()].concat();
            let drive = self.dos.drive()?;
            if drive.place(&path).and_then(|place| drive.find(place)).is_err() {
                self.open_path(
                    &path,
                    READ_WRITE,
                    self.byte(CL)?,
                    Intent { opens: false, replaces: false, creates: true },
                )?;
                self.cpu.write_bytes(self.pointer(DS, DX)?, &[&path[..], b"\0"].concat());
                return Ok(());
            }
            number = number.wrapping_add(1);
        }
    }

    /// Puts a new handle in AX, and says what was done: 1 opened, 2 created, 3 replaced.
    fn open_path(&mut self, path: &[u8], mode: u8, attributes: u8, intent: Intent) -> Outcome<u16> {
        let access = mode & 7;
        if access > READ_WRITE {
            return Err(DosError::InvalidAccess.into());
        }
        let handle = self.free_handle()?;
        let index =
            self.dos.openings.iter().position(Option::is_none).unwrap_or(self.dos.openings.len());
        if index >= usize::from(CLOSED) {
            return Err(DosError::TooManyFiles.into());
        }
        let (target, done) = match self.device_at(path)? {
            Some(device) => (Target::Device(device), 1),
            None => {
                let drive = self.dos.drive()?;
                let place = drive.place(path)?;
                let (file, done) = match drive.find(place) {
                    Ok(_) if intent.opens => (drive.open_file(place, access != READ)?, 1),
                    Ok(_) if intent.replaces => (drive.create_file(place, attributes)?, 3),
                    Ok(_) => return Err(DosError::FileExists.into()),
                    Err(_) if intent.creates => (drive.create_file(place, attributes)?, 2),
                    Err(error) => return Err(error.into()),
                };
                (Target::File(file), done)
            }
        };
        self.dos.openings.resize_with(self.dos.openings.len().max(index + 1), || None);
        self.dos.openings[index] = Some(Opening { target, access, handles: 1, is_raw: false });
        self.cpu.write_byte(self.slot(handle)?, index as u8);
        self.reply(handle).map(|()| done)
    }

    /// Function 3Eh.
    pub(super) fn close(&mut self, handle: u16) -> Outcome {
        let opening = self.opening(handle)?;
        opening.handles -= 1;
        let (is_unused, slot) = (opening.handles == 0, self.slot(handle)?);
        if is_unused {
            self.dos.openings[usize::from(self.cpu.read_byte(slot))] = None;
        }
        self.cpu.write_byte(slot, CLOSED);
        Ok(())
    }

    /// Function 45h.
    pub(super) fn duplicate(&mut self) -> Outcome {
        let copy = self.free_handle()?;
        self.copy_handle(self.word(BX)?, copy)?;
        self.reply(copy)
    }

    /// Function 46h.
    pub(super) fn force_duplicate(&mut self) -> Outcome {
        self.copy_handle(self.word(BX)?, self.word(CX)?)
    }

    fn copy_handle(&mut self, handle: u16, copy: u16) -> Outcome {
        let (index, slot) = (self.cpu.read_byte(self.slot(handle)?), self.slot(copy)?);
        let opening = self.opening(handle)?;
        opening.handles = opening.handles.saturating_add(1);
        // It need not have been open.
        self.close(copy).ok();
        self.cpu.write_byte(slot, index);
        Ok(())
    }

    /// Function 67h.
    pub(super) fn set_handle_count(&mut self) -> Outcome {
        let ((old_table, old_size), size) = (self.table(), self.word(BX)?);
        if size > old_size {
            let table = Address::new(self.allocate_block(size.div_ceil(16))?, 0);
            let mut slots = self.cpu.read_bytes(old_table, old_size.into());
            slots.resize(size.into(), CLOSED);
            self.cpu.write_bytes(table, &slots);
            set_table(self.cpu, self.dos.psp, table, size);
        }
        Ok(())
    }

    /// Function 3Fh.
    pub(super) fn read(&mut self) -> Outcome {
        let bytes = self.read_handle(self.word(BX)?, self.word(CX)?.into())?;
        if !bytes.is_empty() {
            self.cpu.write_bytes(self.pointer(DS, DX)?, &bytes);
        }
        self.reply(bytes.len() as u16)
    }

    pub(super) fn read_handle(&mut self, handle: u16, length: usize) -> Outcome<Vec<u8>> {
        let device = self.device(handle)?;
        let opening = self.opening(handle)?;
        let is_raw = opening.is_raw;
        let bytes = match (&mut opening.target, device) {
            _ if opening.access == WRITE => return Err(DosError::AccessDenied.into()),
            (Target::File(file), _) => {
                let bytes = file.read(length as u64)?;
                self.hardware.clock.charge(TRANSFER_STEPS);
                bytes
            }
            (_, Some(Device::Standard(Stream::Input))) => self.read_redirected(length)?,
            // Programs whose input is redirected read their keys from handle 2.
            (_, Some(Device::Console | Device::Standard(Stream::Error))) => {
                self.read_console(length, is_raw)?
            }
            _ => Vec::new(),
        };
        self.charge_bytes(bytes.len());
        Ok(bytes)
    }

    /// Function 40h.
    pub(super) fn write(&mut self) -> Outcome {
        let (handle, length) = (self.word(BX)?, self.word(CX)?);
        self.writable(handle)?;
        let bytes = self.bytes(self.pointer(DS, DX)?, length.into())?;
        let written = self.write_handle(handle, &bytes)?;
        self.reply(written as u16)
    }

    fn writable(&mut self, handle: u16) -> Outcome<&mut Target> {
        let opening = self.opening(handle)?;
        if opening.access == READ {
            Err(DosError::AccessDenied.into())
        } else {
            Ok(&mut opening.target)
        }
    }

    pub(super) fn write_handle(&mut self, handle: u16, bytes: &[u8]) -> Outcome<usize> {
        self.charge_bytes(bytes.len());
        match *self.writable(handle)? {
            Target::File(ref mut file) => {
                let written = file.write(bytes);
                self.hardware.clock.charge(TRANSFER_STEPS);
                return Ok(written?);
            }
            Target::Device(device) => match device {
                Device::Standard(stream @ (Stream::Output | Stream::Error))
                    if !self.host.is_console(stream) =>
                {
                    self.host.write(stream, bytes)?
                }
                Device::Standard(_) | Device::Console => self.write_console(bytes)?,
                Device::Null | Device::Port => {}
            },
        }
        Ok(bytes.len())
    }

    /// Function 42h.
    pub(super) fn seek(&mut self) -> Outcome {
        let (handle, method, distance) = (self.word(BX)?, self.byte(AL)?, self.long(CX, DX)?);
        let position = match (&mut self.opening(handle)?.target, method) {
            (_, 3..) => return Err(DosError::InvalidFunction.into()),
            (Target::File(file), _) => {
                let origin = match method {
                    0 => 0,
                    1 => file.position,
                    _ => file.size()?,
                };
                file.position = origin.wrapping_add(distance);
                file.position
            }
            (Target::Device(Device::Standard(Stream::Input)), _) => {
                self.seek_redirected(method, distance)?
            }
            (Target::Device(_), _) => 0,
        };
        self.hardware.clock.charge(TRANSFER_STEPS);
        self.cpu.set_word(DX, (position >> 16) as u16);
        self.reply(position as u16)
    }

    /// Function 57h.
    pub(super) fn file_time(&mut self) -> Outcome {
        let handle = self.word(BX)?;
        let new = match self.byte(AL)? {
            0 => None,
            1 => Some(Stamp { time: self.word(CX)?, date: self.word(DX)? }),
            _ => return Err(DosError::InvalidFunction.into()),
        };
        let now = self.hardware.date_time(self.cpu.steps());
        self.hardware.clock.charge(TRANSFER_STEPS);
        let stamp = match (&mut self.opening(handle)?.target, new) {
            (Target::File(file), Some(stamp)) => {
                file.set_stamp(stamp);
                stamp
            }
            (Target::File(file), None) => file.stamp()?,
            (Target::Device(_), _) => new.unwrap_or(now.into()),
        };
        self.set_words(&[(CX, stamp.time), (DX, stamp.date)]);
        Ok(())
    }
}
