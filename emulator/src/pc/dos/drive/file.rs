//! An open file, and DOS's form of its time.

use std::fs;
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use chrono::{DateTime, Datelike, Local, NaiveDate, NaiveDateTime, Timelike};

use crate::pc::dos::DosError;

/// A FAT16 disk holds no file beyond this size.
const MAX_SIZE: u32 = 0x7FFF_FFFF;

/// A date and a time of day, packed as in a directory entry.
#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    pub date: u16,
    pub time: u16,
}

impl From<NaiveDateTime> for Stamp {
    fn from(moment: NaiveDateTime) -> Stamp {
        let year = (moment.year() - 1980).clamp(0, 127) as u32;
        Stamp {
            date: (year << 9 | moment.month() << 5 | moment.day()) as u16,
            time: (moment.hour() << 11 | moment.minute() << 5 | (moment.second() / 2)) as u16,
        }
    }
}

impl From<SystemTime> for Stamp {
    fn from(moment: SystemTime) -> Stamp {
        // DOS's years end in 2107, and a host's can lie beyond even the calendar's.
        let seconds = moment
            .duration_since(SystemTime::UNIX_EPOCH)
            .map_or(0, |age| age.as_secs().min(1 << 33));
        let moment = DateTime::from_timestamp(seconds as i64, 0).unwrap_or_default();
        moment.with_timezone(&Local).naive_local().into()
    }
}

impl Stamp {
    fn system_time(self) -> Option<SystemTime> {
        let (date, time) = (u32::from(self.date), u32::from(self.time));
        let day = NaiveDate::from_ymd_opt(1980 + (date >> 9) as i32, date >> 5 & 15, date & 31)?;
        let moment = day.and_hms_opt(time >> 11, time >> 5 & 63, (time & 31) * 2)?;
        Some(moment.and_local_timezone(Local).earliest()?.into())
    }
}

pub struct File {
    host: fs::File,
    pub(super) path: PathBuf,
    /// Tells the drive that the file is open.
    _opener: Arc<()>,
    pub position: u32,
    /// Where the host's position is, if known; that saves a seek for each read and write.
    host_position: Option<u32>,
    /// A time that the program has set. It outlasts later writes.
    pub(super) stamp: Option<Stamp>,
    pub was_written: bool,
}

impl File {
    pub(super) fn new(host: fs::File, path: PathBuf, opener: Arc<()>) -> File {
        File {
            host,
            path,
            _opener: opener,
            position: 0,
            host_position: Some(0),
            stamp: None,
            was_written: false,
        }
    }

    pub fn size(&self) -> Result<u32, DosError> {
        Ok(self.host.metadata()?.len().try_into().unwrap_or(u32::MAX))
    }

    pub fn read(&mut self, length: u64) -> Result<Vec<u8>, DosError> {
        self.seek()?;
        let mut bytes = Vec::with_capacity(length.min(0x10000) as usize);
        (&self.host)
            .take(length.min(u64::from(u32::MAX - self.position)))
            .read_to_end(&mut bytes)?;
        self.advance(bytes.len());
        Ok(bytes)
    }

    /// How much longer a write of so many bytes makes the file.
    pub(super) fn growth(&self, length: usize) -> Result<i64, DosError> {
        if self.position > MAX_SIZE {
            return Ok(0);
        }
        let growth = i64::from(self.position) + length as i64 - i64::from(self.size()?);
        Ok(if length == 0 { growth } else { growth.max(0) })
    }

    /// Gives the number of bytes written, which falls short when the disk is full. As in DOS,
    /// writing nothing makes the file end at the position.
    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<usize, DosError> {
        if bytes.is_empty() && self.position <= MAX_SIZE {
            self.host.set_len(self.position.into())?;
        }
        self.seek()?;
        let room = MAX_SIZE.saturating_sub(self.position) as usize;
        let written = match self.host.write(&bytes[..bytes.len().min(room)]) {
            Err(error) if error.kind() == ErrorKind::StorageFull => 0,
            result => result?,
        };
        self.advance(written);
        self.was_written = true;
        if let Some(stamp) = self.stamp {
            self.set_stamp(stamp);
        }
        Ok(written)
    }

    pub(super) fn host_stamp(&self) -> Result<Stamp, DosError> {
        Ok(self.host.metadata()?.modified()?.into())
    }

    /// DOS takes any stamp, so one that is no date, or that the host refuses, is only remembered.
    pub(super) fn set_stamp(&mut self, stamp: Stamp) {
        self.stamp = Some(stamp);
        if let Some(time) = stamp.system_time() {
            self.host.set_modified(time).ok();
        }
    }

    fn seek(&mut self) -> Result<(), DosError> {
        if self.host_position.take() != Some(self.position) {
            self.host.seek(SeekFrom::Start(self.position.into()))?;
        }
        Ok(())
    }

    fn advance(&mut self, count: usize) {
        self.position += count as u32;
        self.host_position = Some(self.position);
    }
}
