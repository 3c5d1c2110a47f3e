use std::fs::File;
use std::io::{Read, stdin};
use std::path::Path;

use anyhow::Context;
use flagfall_serve::text_file;

use super::Failure;

/// What to call a file in errors, and the file. `-` is standard input.
pub fn open(path: &Path, limit_kib: u64) -> Result<(String, Box<dyn Read>), Failure> {
    if path == "-" {
        return Ok(("standard input".into(), Box::new(stdin())));
    }
    let name = path.display().to_string();
    let file = File::open(path)
        .and_then(|file| text_file::check_length(file.metadata()?.len(), limit_kib).map(|()| file));
    let file = file.with_context(|| format!("cannot read {name}")).map_err(Failure::BadInput)?;
    Ok((name, Box::new(file)))
}

/// The same with its text.
pub fn read(path: &Path, limit_kib: u64) -> Result<(String, String), Failure> {
    let (name, file) = open(path, limit_kib)?;
    let text = text_file::read(file, limit_kib)
        .with_context(|| format!("cannot read {name}"))
        .map_err(Failure::BadInput)?;
    Ok((name, text))
}
