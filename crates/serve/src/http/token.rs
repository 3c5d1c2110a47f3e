//! The secret that commands over HTTP must carry.

use std::fmt::Write as _;
use std::fs::{File, Permissions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use subtle::ConstantTimeEq;

use crate::text_file;

const LENGTHS: std::ops::RangeInclusive<usize> = 16..=256;

#[derive(Clone)]
pub struct Token(Arc<str>);

impl Token {
    pub const FILE_NAME: &str = "token";

    pub fn generate() -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).context("no source of random numbers")?;
        let hex =
            bytes.iter().try_fold(String::new(), |mut hex, byte| write!(hex, "{byte:02x}").map(|()| hex))?;
        Ok(Self(hex.into()))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = File::open(path)
            .and_then(|file| text_file::read(file, 1))
            .with_context(|| format!("cannot read the token in {}", path.display()))?;
        let text = text.trim();
        ensure!(
            LENGTHS.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_graphic()),
            "{} is not a token, which is 16 to 256 ASCII characters with no spaces",
            path.display()
        );
        Ok(Self(text.into()))
    }

    /// The token in `state_dir`, made on first use. Only its owner may read it.
    pub fn load_or_create(state_dir: &Path) -> Result<Self> {
        Self::load_or_create_as(state_dir, Self::FILE_NAME)
    }

    pub fn load_or_create_as(state_dir: &Path, file_name: &str) -> Result<Self> {
        let path = state_dir.join(file_name);
        if !path.exists() {
            Self::generate()?
                .create(state_dir, &path)
                .with_context(|| format!("cannot create {}", path.display()))?;
        }
        if path.metadata().is_ok_and(|file| file.permissions().mode() & 0o077 != 0) {
            std::fs::set_permissions(&path, Permissions::from_mode(0o600))
                .with_context(|| format!("others can read {}, and that cannot be changed", path.display()))?;
        }
        Self::read(&path).map_err(|error| anyhow::anyhow!("{error:#}; delete it to get a new one"))
    }

    /// A power cut leaves the whole file or none.
    fn create(&self, state_dir: &Path, path: &Path) -> std::io::Result<()> {
        text_file::make_dir(state_dir, 0o700)?;
        let mut file = tempfile::NamedTempFile::new_in(state_dir)?;
        writeln!(file, "{}", self.0)?;
        file.as_file().sync_all()?;
        match file.persist_noclobber(path) {
            Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
            _ => Ok(()),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Takes the same time however much of `offered` is right.
    pub fn matches(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.trim().as_bytes()).into()
    }
}
