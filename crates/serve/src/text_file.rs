//! Users' files: read however their editor saved them, and replaced whole.

use std::fs::{DirBuilder, File, Permissions, TryLockError};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::Path;

use encoding_rs::WINDOWS_1252;

pub fn read_bytes(source: impl Read, limit_kib: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if source.take(limit_kib * 1024 + 1).read_to_end(&mut bytes)? as u64 > limit_kib * 1024 {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is over the limit of {limit_kib} KiB"),
        ));
    }
    Ok(bytes)
}

/// Takes UTF-8, UTF-16 with a byte-order mark, or Latin-1, with any line endings, and gives plain lines.
pub fn read(source: impl Read, limit_kib: u64) -> io::Result<String> {
    let bytes = read_bytes(source, limit_kib)?;
    // A byte-order mark overrides the encoding given, and is dropped.
    let text = match String::from_utf8(bytes) {
        Ok(text) if text.starts_with('\u{feff}') => text['\u{feff}'.len_utf8()..].to_owned(),
        Ok(text) => text,
        Err(other) => WINDOWS_1252.decode(other.as_bytes()).0.into_owned(),
    };
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

/// Replaces a file so that a reader sees all of the old or all of the new.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let dir = path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let write = || {
        let mut file =
            tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(dir)?;
        file.write_all(bytes)?;
        file.persist(path)?;
        io::Result::Ok(())
    };
    // Without the temporary file's name, so that the same trouble reads the same and is logged once.
    write().map_err(|error| error.kind().into())
}

/// With its parents. `mode` is for those that are new.
pub fn make_dir(dir: &Path, mode: u32) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(mode).create(dir).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            io::Error::new(io::ErrorKind::NotADirectory, "it is a file, not a directory")
        }
        _ => error,
    })
}

/// Makes a state directory and locks it, or gives `None` if another program has. The lock is on the directory
/// itself, so it needs no room on the disk.
pub fn lock_dir(dir: &Path) -> io::Result<Option<File>> {
    make_dir(dir, 0o700)?;
    let file = File::open(dir)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_the_same() {
        let utf16: Vec<u8> = "\u{feff}é\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in ["é\nb".as_bytes(), "\u{feff}é\r\nb".as_bytes(), b"\xe9\rb", &utf16] {
            assert_eq!(read(saved, 1).unwrap(), "é\nb");
        }
    }

    #[test]
    fn an_endless_file_is_refused() {
        assert_eq!(read(io::repeat(b'x'), 1).unwrap_err().to_string(), "it is over the limit of 1 KiB");
    }
}
