//! Users' files: read however their editor saved them, and replaced whole.

use std::fs::{DirBuilder, File, Permissions, TryLockError};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The detector is slow, and learns nothing from more text than this.
const SAMPLE: usize = 64 * 1024;
const PIECE_KIB: u64 = 16 * 1024;

/// Plain lines.
pub struct Text {
    pub text: String,
    /// The name of the one that it was taken to be in.
    pub encoding: &'static str,
}

pub fn read_bytes(source: impl Read, limit_kib: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    check_length(source.take(limit_kib * 1024 + 1).read_to_end(&mut bytes)? as u64, limit_kib)?;
    Ok(bytes)
}

pub fn check_length(bytes: u64, limit_kib: u64) -> io::Result<()> {
    let too_large =
        || io::Error::new(io::ErrorKind::FileTooLarge, format!("it is over the limit of {limit_kib} KiB"));
    (bytes <= limit_kib * 1024).then_some(()).ok_or_else(too_large)
}

/// UTF-8, or the likeliest legacy code page. In decoding, a byte-order mark overrides it.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

pub fn decode(bytes: &[u8]) -> Text {
    let (text, encoding, _) = encoding_of(bytes).decode(bytes);
    Text { text: with_plain_lines(text.into_owned()), encoding: encoding.name() }
}

fn with_plain_lines(text: String) -> String {
    ["\r\n", "\r"]
        .into_iter()
        .fold(text, |text, end| if text.contains(end) { text.replace(end, "\n") } else { text })
}

pub fn read(source: impl Read, limit_kib: u64) -> io::Result<String> {
    Ok(decode(&read_bytes(source, limit_kib)?).text)
}

/// The same in pieces of 16 MiB, for a file that may be larger than the memory. A piece may end anywhere.
pub fn pieces(source: impl Read, limit_kib: u64) -> impl Iterator<Item = io::Result<String>> {
    let (mut source, mut decoder, mut ended_in_return) = (source.take(limit_kib * 1024 + 1), None, false);
    let mut next = move || {
        let mut bytes = Vec::new();
        let is_last =
            (source.by_ref().take(PIECE_KIB * 1024).read_to_end(&mut bytes)? as u64) < PIECE_KIB * 1024;
        check_length(limit_kib * 1024 + 1 - source.limit(), limit_kib)?;
        if bytes.is_empty() {
            return io::Result::Ok(None);
        }
        let decoder = decoder.get_or_insert_with(|| encoding_of(&bytes).new_decoder());
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let _ = decoder.decode_to_string(&bytes, &mut text, is_last);
        if std::mem::replace(&mut ended_in_return, text.ends_with('\r')) && text.starts_with('\n') {
            text.remove(0);
        }
        Ok(Some(with_plain_lines(text)))
    };
    std::iter::from_fn(move || next().transpose())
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
        let utf16: Vec<u8> = "\u{feff}René\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in ["René\nb".as_bytes(), "\u{feff}René\r\nb".as_bytes(), b"Ren\xe9\rb", &utf16] {
            assert_eq!(read(saved, 1).unwrap(), "René\nb");
            assert_eq!(pieces(saved, 1).map(Result::unwrap).collect::<String>(), "René\nb");
        }
    }

    #[test]
    fn what_a_spreadsheet_saves_in_each_country_is_read() {
        use encoding_rs::{WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253};
        for (encoding, text) in [
            (WINDOWS_1251, "Name;Rating\nСорока Белобокая;2100\nВорона Серая;2050"),
            (WINDOWS_1253, "Name;Rating\nΕρωδιός Σταχτής;2100\nΓλάρος Ασημένιος;2050"),
            (WINDOWS_1250, "Name;Rating\nČaplja Siva;2100\nŠčinkavec Planinski;2050\nŽerjav Sivi;2000"),
            (WINDOWS_1252, "Name;Rating\nMöwe, Graue;2100"),
            (WINDOWS_1252, "Name;Rating\nCigüeña Común;2100\nHéron Cendré;2050"),
            (WINDOWS_1252, "Name;Rating\nGråspurv;2100\nRødstrupe;2050"),
            (WINDOWS_1252, "white,black,result\nA,B,½-½\n"),
            (WINDOWS_1252, "1. e4 e5 ½–½\n"),
            (WINDOWS_1252, "name = \"Café\"\n"),
        ] {
            assert_eq!(decode(&encoding.encode(text).0).text, text);
        }
    }

    #[test]
    fn a_piece_may_end_inside_a_letter_or_a_line_end() {
        for (end, read) in [("é", "é"), ("\r\n", "\n")] {
            let start = "é".to_owned() + &"x".repeat((16 << 20) - 3);
            let pieces: Vec<_> =
                pieces((start.clone() + end).as_bytes(), 17 << 10).map(Result::unwrap).collect();
            assert!(pieces.len() == 2 && pieces.concat() == start + read);
        }
    }

    #[test]
    fn an_endless_file_is_refused() {
        assert_eq!(read(io::repeat(b'x'), 1).unwrap_err().to_string(), "it is over the limit of 1 KiB");
    }
}
