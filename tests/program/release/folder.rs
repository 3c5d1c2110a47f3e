//! A release's folder: reading it, recording into it, and comparing with it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::facts::Facts;

pub struct Release {
    pub name: String,
    pub dir: PathBuf,
}

/// Never none, so that no test passes by having nothing to check.
pub fn entries(dir: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty(), "{} is empty", dir.display());
    paths.sort();
    paths
}

pub fn releases() -> impl Iterator<Item = Release> {
    let dirs = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release"));
    dirs.into_iter().map(|dir| Release { name: dir.file_name().unwrap().display().to_string(), dir })
}

impl Release {
    pub fn read(&self, file: &str) -> String {
        let text = fs::read_to_string(self.dir.join(file)).unwrap_or_default();
        assert!(!text.is_empty(), "{}/{file} is missing or empty", self.name);
        text
    }

    /// The title and text of each game in `scripts.txt`.
    pub fn scripts(&self) -> Vec<(String, String)> {
        let text = self.read("scripts.txt");
        let parts = text.split("## ").skip(1).map(|part| part.split_once('\n').unwrap());
        parts.map(|(title, script)| (title.into(), script.into())).collect()
    }

    pub fn is_being_recorded(&self) -> bool {
        std::env::var("FLAGFALL_RECORD").is_ok_and(|name| name == self.name)
    }

    /// Does nothing unless this release is being recorded and lacks that file.
    pub fn record(&self, file: &str, text: &str) {
        let dir = self.dir.join("recorded");
        if self.is_being_recorded() && !dir.join(file).exists() {
            fs::create_dir_all(&dir).unwrap();
            fs::File::create_new(dir.join(file)).unwrap().write_all(text.as_bytes()).unwrap();
        }
    }

    pub fn recorded(&self, file: &str) -> Facts {
        Facts::read(&self.read(&format!("recorded/{file}")))
    }

    pub fn compare(&self, file: &str, now: &Facts) {
        self.record(file, &now.to_string());
        self.assert_kept(&self.recorded(file).gone_from(now));
    }

    pub fn assert_kept(&self, losses: &[String]) {
        assert!(losses.is_empty(), "a program written for {} would break:\n{}", self.name, losses.join("\n"));
    }
}
