use std::fs::File;
use std::io::stdin;
use std::path::Path;

use anyhow::Context;
use flagfall_serve::text_file;

use super::Failure;

/// What to call a file in errors, and its text. `-` is standard input.
pub fn read(path: &Path, limit_kib: u64) -> Result<(String, String), Failure> {
    let (name, text) = if path == "-" {
        ("standard input".to_owned(), text_file::read(stdin(), limit_kib))
    } else {
        (path.display().to_string(), File::open(path).and_then(|file| text_file::read(file, limit_kib)))
    };
    let text = text.with_context(|| format!("cannot read {name}")).map_err(Failure::BadInput)?;
    Ok((name, text))
}
