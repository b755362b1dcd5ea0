//! Drive C:, a folder of the host.
//!
//! Paths are resolved here to names that hold no separator and no `..`, and every access then goes
//! through `cap-std`, which keeps symbolic links inside the folder too.

mod file;
mod folder;

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cap_std::fs::{Dir, Metadata, OpenOptions, Permissions};
use rustc_hash::FxHashMap;

pub use self::file::{File, Stamp};
use self::folder::Folder;
use super::DosError;
use super::name::Name;

pub const READ_ONLY: u8 = 0x01;
pub const HIDDEN: u8 = 0x02;
pub const SYSTEM: u8 = 0x04;
pub const VOLUME: u8 = 0x08;
pub const DIRECTORY: u8 = 0x10;
const ARCHIVE: u8 = 0x20;

/// The longest path of a directory, without its drive and first backslash.
const MAX_DIRECTORY: usize = 63;
/// The steps that one request to the host counts for.
const ACCESS_STEPS: u64 = 500;

type Result<T> = std::result::Result<T, DosError>;

/// A folder of the host that a guest sees as drive C:. It can reach nothing outside.
#[derive(Debug)]
pub struct Drive {
    root: Dir,
    pub(super) current: Vec<Name>,
    folders: Vec<Folder>,
    folder_numbers: FxHashMap<PathBuf, usize>,
    /// The attributes that a host cannot store, which last for the run.
    attributes: FxHashMap<PathBuf, u8>,
    /// Steps that have not been charged yet.
    pub(super) work: u64,
}

/// Where a name is or could be: in the folder with this number.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub folder: usize,
    pub name: Name,
}

/// A file or a directory that exists.
pub(super) struct Entry {
    path: PathBuf,
    metadata: Metadata,
    pub name: Name,
    pub attributes: u8,
}

impl Entry {
    pub fn is_directory(&self) -> bool {
        self.metadata.is_dir()
    }

    pub fn size(&self) -> u32 {
        if self.is_directory() { 0 } else { self.metadata.len().try_into().unwrap_or(u32::MAX) }
    }

    pub fn stamp(&self) -> Stamp {
        self.metadata.modified().map_or(SystemTime::UNIX_EPOCH, |time| time.into_std()).into()
    }

    fn check_access(&self, writes: bool) -> Result<()> {
        let forbidden = if writes { DIRECTORY | READ_ONLY } else { DIRECTORY };
        if self.attributes & forbidden == 0 { Ok(()) } else { Err(DosError::AccessDenied) }
    }
}

/// Names joined by backslashes.
pub(super) fn path_text(path: &[Name]) -> Vec<u8> {
    path.iter().map(Name::text).collect::<Vec<_>>().join(&b'\\')
}

impl Drive {
    /// Opens a folder of the host.
    pub fn open(folder: impl AsRef<Path>) -> io::Result<Drive> {
        Ok(Drive {
            root: Dir::open_ambient_dir(folder, cap_std::ambient_authority())?,
            current: Vec::new(),
            folders: Vec::new(),
            folder_numbers: FxHashMap::default(),
            attributes: FxHashMap::default(),
            work: 0,
        })
    }

    /// The names that lead from the root to what a path means. Nothing need exist.
    pub(super) fn resolve(&self, text: &[u8]) -> Result<Vec<Name>> {
        let text = match text {
            [b'C' | b'c', b':', rest @ ..] => rest,
            [] | [_, b':', ..] => return Err(DosError::PathNotFound),
            _ => text,
        };
        let is_separator = |byte: &u8| b"\\/".contains(byte);
        let mut path =
            if text.first().is_some_and(is_separator) { Vec::new() } else { self.current.clone() };
        let mut parts = text.split(is_separator).peekable();
        while let Some(part) = parts.next() {
            let bad_name = if parts.peek().is_some() {
                DosError::PathNotFound
            } else {
                DosError::FileNotFound
            };
            match part {
                b"" | b"." => {}
                b".." => drop(path.pop().ok_or(DosError::PathNotFound)?),
                _ => path.push(Name::parse(part).ok_or(bad_name)?),
            }
        }
        Ok(path)
    }

    /// The number of the folder at a path.
    pub(super) fn folder(&mut self, path: &[Name]) -> Result<usize> {
        if path_text(path).len() > MAX_DIRECTORY {
            return Err(DosError::PathNotFound);
        }
        let mut folder = self.number_folder(PathBuf::from("."));
        for &name in path {
            let entry = self.find(Place { folder, name }).ok().filter(Entry::is_directory);
            folder = self.number_folder(entry.ok_or(DosError::PathNotFound)?.path);
        }
        Ok(folder)
    }

    fn number_folder(&mut self, path: PathBuf) -> usize {
        *self.folder_numbers.entry(path).or_insert_with_key(|path| {
            self.folders.push(Folder::read(&self.root, path.clone()));
            self.folders.len() - 1
        })
    }

    /// The place that a path means. Its folder exists.
    pub(super) fn place(&mut self, text: &[u8]) -> Result<Place> {
        let mut path = self.resolve(text)?;
        let name = path.pop().filter(|_| !matches!(text.last(), Some(b'\\' | b'/' | b':')));
        Ok(Place { folder: self.folder(&path)?, name: name.ok_or(DosError::PathNotFound)? })
    }

    pub(super) fn find(&mut self, place: Place) -> Result<Entry> {
        self.work += ACCESS_STEPS;
        let folder = self.folders.get(place.folder).ok_or(DosError::PathNotFound)?;
        let found = match place.name {
            Name::DOT | Name::DOT_DOT if place.folder > 0 => self
                .root
                .metadata(&folder.path)
                .ok()
                .map(|metadata| (folder.path.clone(), metadata)),
            // An FCB can hold any bytes at all.
            name if name.has_wildcard() || Name::parse(&name.text()) != Some(name) => None,
            name => folder.find(&self.root, name),
        };
        let (path, metadata) = found.ok_or(DosError::FileNotFound)?;
        let is_dotted =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let usual =
            if metadata.is_dir() { 0 } else { ARCHIVE } | if is_dotted { HIDDEN } else { 0 };
        let fixed = if metadata.is_dir() {
            DIRECTORY
        } else {
            u8::from(metadata.permissions().readonly()) * READ_ONLY
        };
        let attributes = fixed | self.attributes.get(&path).unwrap_or(&usual);
        Ok(Entry { path, metadata, name: place.name, attributes })
    }

    /// The first match for a pattern at or after a position in its folder, which is moved past it.
    /// Directories, hidden and system files match only if `attributes` asks for them.
    pub(super) fn search(
        &mut self,
        pattern: Place,
        attributes: u8,
        position: &mut u32,
    ) -> Option<Entry> {
        let is_wanted = |entry: &Entry| {
            attributes != VOLUME
                && entry.attributes & !attributes & (HIDDEN | SYSTEM | DIRECTORY) == 0
        };
        if !pattern.name.has_wildcard() {
            let is_first = std::mem::replace(position, 1) == 0;
            return self.find(pattern).ok().filter(|entry| is_first && is_wanted(entry));
        }
        let folder = self.folders.get_mut(pattern.folder)?;
        if *position == 0 {
            folder.refresh(&self.root);
            self.work += ACCESS_STEPS * (4 + folder.names.len() as u64 / 8);
        }
        loop {
            let name = match *position as usize {
                0 => Name::DOT,
                1 => Name::DOT_DOT,
                index => *self.folders[pattern.folder].names.get(index - 2)?,
            };
            *position += 1;
            self.work += 1;
            if name.matches(&pattern.name)
                && let Some(entry) = self.find(Place { name, ..pattern }).ok().filter(is_wanted)
            {
                return Some(entry);
            }
        }
    }

    /// The host's path for a name that is free.
    fn vacancy(&mut self, place: Place) -> Result<PathBuf> {
        if Name::parse(&place.name.text()) != Some(place.name) || place.name.has_wildcard() {
            return Err(DosError::PathNotFound);
        }
        let path = self
            .folders
            .get(place.folder)
            .ok_or(DosError::PathNotFound)?
            .path
            .join(place.name.host_text());
        // What the guest cannot see must not be replaced either.
        if self.find(place).is_ok() || self.root.symlink_metadata(&path).is_ok() {
            return Err(DosError::AccessDenied);
        }
        self.work += 4 * ACCESS_STEPS;
        Ok(path)
    }

    pub(super) fn open_file(&mut self, place: Place, writes: bool) -> Result<File> {
        let entry = self.find(place)?;
        entry.check_access(writes)?;
        self.open_path(&entry.path, OpenOptions::new().write(writes))
    }

    /// Creates a file, or empties the one that is there.
    pub(super) fn create_file(&mut self, place: Place, attributes: u8) -> Result<File> {
        if attributes & (VOLUME | DIRECTORY) != 0 {
            return Err(DosError::AccessDenied);
        }
        let file = match self.find(place) {
            Ok(entry) => {
                entry.check_access(true)?;
                self.open_path(&entry.path, OpenOptions::new().write(true).truncate(true))?
            }
            Err(_) => {
                let path = self.vacancy(place)?;
                self.open_path(&path, OpenOptions::new().write(true).create_new(true))?
            }
        };
        self.set_attributes(place, attributes | ARCHIVE)?;
        Ok(file)
    }

    fn open_path(&mut self, path: &Path, options: &mut OpenOptions) -> Result<File> {
        self.work += ACCESS_STEPS;
        Ok(File::new(self.root.open_with(path, options.read(true))?.into_std()))
    }

    pub(super) fn delete(&mut self, place: Place) -> Result<()> {
        let entry = self.find(place)?;
        entry.check_access(true)?;
        self.attributes.remove(&entry.path);
        Ok(self.root.remove_file(&entry.path)?)
    }

    pub(super) fn rename(&mut self, from: Place, to: Place) -> Result<()> {
        let (entry, to_path) = (self.find(from)?, self.vacancy(to)?);
        if entry.is_directory() && from.folder != to.folder {
            return Err(DosError::AccessDenied);
        }
        self.root.rename(&entry.path, &self.root, &to_path)?;
        self.attributes
            .extend(self.attributes.get(&entry.path).map(|&attributes| (to_path, attributes)));
        Ok(())
    }

    pub(super) fn set_attributes(&mut self, place: Place, attributes: u8) -> Result<()> {
        let entry = self.find(place)?;
        if attributes & !(READ_ONLY | HIDDEN | SYSTEM | ARCHIVE) != 0 {
            return Err(DosError::AccessDenied);
        }
        if !entry.is_directory() && (attributes ^ entry.attributes) & READ_ONLY != 0 {
            let permissions =
                with_read_only(entry.metadata.permissions(), attributes & READ_ONLY != 0);
            self.root.set_permissions(&entry.path, permissions)?;
        }
        self.attributes.insert(entry.path, attributes & !READ_ONLY);
        Ok(())
    }

    pub(super) fn make_directory(&mut self, text: &[u8]) -> Result<()> {
        if path_text(&self.resolve(text)?).len() > MAX_DIRECTORY {
            return Err(DosError::PathNotFound);
        }
        let place = self.place(text)?;
        let path = self.vacancy(place)?;
        self.attributes.remove(&path);
        Ok(self.root.create_dir(path)?)
    }

    pub(super) fn remove_directory(&mut self, text: &[u8]) -> Result<()> {
        let path = self.resolve(text)?;
        let folder = self.folder(&path)?;
        match path.as_slice() {
            [] => Err(DosError::AccessDenied),
            path if path == self.current => Err(DosError::CurrentDirectory),
            _ => Ok(self.root.remove_dir(&self.folders[folder].path)?),
        }
    }

    pub(super) fn change_directory(&mut self, text: &[u8]) -> Result<()> {
        let path = self.resolve(text).or(Err(DosError::PathNotFound))?;
        self.folder(&path)?;
        self.current = path;
        Ok(())
    }

    pub(in crate::pc) fn read_file(&mut self, name: &[u8], limit: u64) -> Result<Vec<u8>> {
        let place = self.place(name)?;
        self.open_file(place, false)?.read(limit)
    }

    pub(in crate::pc) fn write_file(&mut self, name: &[u8], bytes: &[u8]) -> Result<()> {
        let place = self.place(name)?;
        let written = self.create_file(place, 0)?.write(bytes)?;
        if written == bytes.len() { Ok(()) } else { Err(DosError::AccessDenied) }
    }
}

fn with_read_only(mut permissions: Permissions, read_only: bool) -> Permissions {
    // On Unix, clearing the flag would let everyone write, and not only the owner.
    #[cfg(unix)]
    if !read_only {
        use cap_std::fs::PermissionsExt;
        return Permissions::from_mode(permissions.mode() | 0o200);
    }
    permissions.set_readonly(read_only);
    permissions
}
