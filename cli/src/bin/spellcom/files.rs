//! Reading and writing the user's files. A file is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use spellcom::Program;

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Reads a file or standard input, but only one byte more than `limit`.
pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let (mut bytes, limit) = (Vec::new(), limit as u64 + 1);
    let read = match is_standard(path) {
        true => io::stdin().take(limit).read_to_end(&mut bytes),
        false => File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)),
    };
    read.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes)
}

/// Writes to a place that the user chose: standard output, a device, or a file through any links.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    match fs::metadata(path) {
        _ if is_standard(path) => print(bytes),
        Ok(old) if old.is_file() => replace(&path.canonicalize()?, bytes),
        Ok(_) => fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display())),
        Err(_) => replace(path, bytes),
    }
}

pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    Ok(stdout.write_all(text.as_ref()).and_then(|()| stdout.flush())?)
}

/// Puts a file at `path` itself, so that a link there leads nowhere else.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        new.write_all(bytes)?;
        if let Some(old) = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file) {
            new.as_file().set_permissions(old.permissions())?;
        }
        new.persist(path)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// Refuses to let an output take the place of one of the program's own listings.
pub fn protect_listings(program: &Program, output: &Path) -> Result<()> {
    let is_listing = output.canonicalize().is_ok_and(|output| {
        program.assembly().sources().iter().any(|source| Path::new(source.identity()) == output)
    });
    ensure!(
        !is_listing,
        "{} is a listing of this program, and will not be overwritten; name another file with -o",
        output.display()
    );
    Ok(())
}
