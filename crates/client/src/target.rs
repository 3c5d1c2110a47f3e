use std::str::FromStr;

use http::Uri;

/// A clock, as a user names it.
#[derive(Clone, Debug)]
pub enum Target {
    Url(Uri),
    /// A name, with or without the prefix, or an address.
    Bluetooth(String),
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum TargetError {
    #[error("give the clock's name after ble:; `flagfall scan` lists the names")]
    NoName,
    #[error("give the clock's address, such as http://192.168.1.20:8064")]
    NoAddress,
    #[error("a clock's address starts with http:// or ble:")]
    Scheme,
    #[error("this needs the clock's address on the network")]
    NotOnNetwork,
}

impl Target {
    /// For where Bluetooth will not do.
    pub fn url(text: &str) -> Result<Uri, TargetError> {
        match text.parse()? {
            Self::Url(url) => Ok(url),
            Self::Bluetooth(_) => Err(TargetError::NotOnNetwork),
        }
    }
}

impl FromStr for Target {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        if let Some(name) = text.strip_prefix("ble:").map(str::trim) {
            return if name.is_empty() {
                Err(TargetError::NoName)
            } else {
                Ok(Self::Bluetooth(name.to_owned()))
            };
        }
        let url = if text.contains("://") { text.parse() } else { format!("http://{text}").parse() };
        let url: Uri = url.or(Err(TargetError::NoAddress))?;
        (url.scheme_str() == Some("http")).then_some(Self::Url(url)).ok_or(TargetError::Scheme)
    }
}
