//! Reads a user's text file, however their editor saved it.

use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// Takes UTF-8, UTF-16 with a byte-order mark, or Latin-1, with any line endings, and gives plain lines.
pub fn read(source: impl Read, limit_kib: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    if source.take(limit_kib * 1024 + 1).read_to_end(&mut bytes)? as u64 > limit_kib * 1024 {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is over the limit of {limit_kib} KiB"),
        ));
    }
    let unmarked: &Encoding = if std::str::from_utf8(&bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    // A byte-order mark overrides the encoding given, and is dropped.
    Ok(unmarked.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n"))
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
