use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use flagfall_protocol::bluetooth::NAME_PREFIX;

/// What a scan response leaves for it, in bytes.
const LONGEST: usize = 29 - NAME_PREFIX.len();

/// What the clock is called on Bluetooth and the network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name(Arc<str>);

impl Name {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Name {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if !(1..=LONGEST).contains(&name.len()) || name.contains(char::is_control) {
            return Err(format!(
                "the name must be 1 to {LONGEST} bytes of plain text, in which a letter outside A to Z takes two or three"
            ));
        }
        Ok(Self(name.into()))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
