//! What a directory's entry says of a file, as far as the host and the run's notes have it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use cap_std::fs::{Metadata, Permissions};

use super::Stamp;
use crate::pc::dos::DosError;
use crate::pc::dos::name::Name;

pub const READ_ONLY: u8 = 0x01;
pub const HIDDEN: u8 = 0x02;
pub const SYSTEM: u8 = 0x04;
pub const VOLUME: u8 = 0x08;
pub const DIRECTORY: u8 = 0x10;
pub const ARCHIVE: u8 = 0x20;

/// What the host does not store of a file. It lasts for the run.
#[derive(Clone, Debug, Default)]
pub struct Note {
    pub attributes: Option<u8>,
    /// Its time by the guest's clock, if the guest has changed it.
    pub stamp: Option<Stamp>,
    /// Each open [`File`](super::File) holds a clone of this.
    pub openers: Arc<()>,
}

/// A file or a directory that exists.
pub struct Entry {
    pub(super) path: PathBuf,
    pub(super) metadata: Metadata,
    pub name: Name,
    pub attributes: u8,
    noted_stamp: Option<Stamp>,
}

impl Entry {
    pub(super) fn new(name: Name, path: PathBuf, metadata: Metadata, note: &Note) -> Entry {
        let is_dotted =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let hidden = if is_dotted { HIDDEN } else { 0 };
        let (fixed, usual) = if metadata.is_dir() {
            (DIRECTORY, hidden)
        } else {
            (u8::from(metadata.permissions().readonly()) * READ_ONLY, ARCHIVE | hidden)
        };
        Entry {
            path,
            metadata,
            name,
            attributes: fixed | note.attributes.unwrap_or(usual),
            noted_stamp: note.stamp,
        }
    }

    pub fn is_directory(&self) -> bool {
        self.metadata.is_dir()
    }

    pub fn size(&self) -> u32 {
        if self.is_directory() { 0 } else { self.metadata.len().try_into().unwrap_or(u32::MAX) }
    }

    pub fn stamp(&self) -> Stamp {
        let modified =
            self.metadata.modified().map_or(SystemTime::UNIX_EPOCH, |time| time.into_std());
        self.noted_stamp.unwrap_or_else(|| modified.into())
    }

    pub(super) fn check_access(&self, writes: bool) -> Result<(), DosError> {
        let forbidden = if writes { DIRECTORY | READ_ONLY } else { DIRECTORY };
        if self.attributes & forbidden == 0 { Ok(()) } else { Err(DosError::AccessDenied) }
    }
}

pub(super) fn with_read_only(mut permissions: Permissions, read_only: bool) -> Permissions {
    // On Unix, clearing the flag would let everyone write, and not only the owner.
    #[cfg(unix)]
    if !read_only {
        use cap_std::fs::PermissionsExt;
        return Permissions::from_mode(permissions.mode() | 0o200);
    }
    permissions.set_readonly(read_only);
    permissions
}
