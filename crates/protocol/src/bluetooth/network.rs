//! The Wi-Fi network that a clock is to join.

use alloc::format;
use alloc::string::String;
use core::fmt;

/// A network's name and password, checked against what Wi-Fi allows.
#[derive(Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "(String, String)")]
pub struct WifiNetwork(String, String);

/// Why that cannot be a Wi-Fi network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum WifiError {
    #[error("a Wi-Fi network's name is 1 to 32 bytes of plain text")]
    Name,
    #[error("a Wi-Fi password is 8 to 63 characters with no accents, or empty for an open network")]
    Password,
}

impl WifiNetwork {
    /// An empty password is for an open network.
    ///
    /// # Errors
    ///
    /// If no network can have that name or password.
    pub fn new(name: &str, password: &str) -> Result<Self, WifiError> {
        if !(1..=32).contains(&name.len()) || name.contains(char::is_control) {
            return Err(WifiError::Name);
        }
        let is_typed = password.bytes().all(|byte| (b' '..=b'~').contains(&byte));
        if !is_typed || !matches!(password.len(), 0 | 8..=63) {
            return Err(WifiError::Password);
        }
        Ok(Self(name.into(), password.into()))
    }

    /// Its SSID.
    pub fn name(&self) -> &str {
        &self.0
    }

    /// `None` for an open network.
    pub fn password(&self) -> Option<&str> {
        Some(self.1.as_str()).filter(|password| !password.is_empty())
    }

    /// The text of a [`Request`](super::Request) to join it: the name, a line feed and the password.
    pub fn to_request_text(&self) -> String {
        format!("{}\n{}", self.0, self.1)
    }

    /// The reverse.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn from_request_text(text: &str) -> Result<Self, WifiError> {
        let (name, password) = text.split_once('\n').ok_or(WifiError::Password)?;
        Self::new(name, password)
    }
}

impl TryFrom<(String, String)> for WifiNetwork {
    type Error = WifiError;

    fn try_from((name, password): (String, String)) -> Result<Self, WifiError> {
        Self::new(&name, &password)
    }
}

/// Without the password, which must not reach a log.
impl fmt::Debug for WifiNetwork {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WifiNetwork").field(&self.0).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_network_crosses_whole_and_an_impossible_one_is_refused() {
        for (name, password) in
            [("King’s Head", " 8 chars"), ("open", ""), (&"n".repeat(32), &"p".repeat(63))]
        {
            let network = WifiNetwork::new(name, password).unwrap();
            assert_eq!((network.name(), network.password().unwrap_or_default()), (name, password));
            assert_eq!(WifiNetwork::from_request_text(&network.to_request_text()), Ok(network));
        }
        for name in ["", "a\tb", &"é".repeat(17)] {
            assert_eq!(WifiNetwork::new(name, ""), Err(WifiError::Name));
        }
        for text in
            ["club", "club\nseven c", "club\ncontraseña", "club\npassword\nmore", &format!("club\n{:64}", "")]
        {
            assert_eq!(WifiNetwork::from_request_text(text), Err(WifiError::Password));
        }
    }
}
