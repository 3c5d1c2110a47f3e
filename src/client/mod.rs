//! The receiving side: a clock elsewhere, reached over HTTP or Bluetooth.

pub mod ble;
pub mod http;

use std::str::FromStr;

use anyhow::{Context, ensure};
use ureq::http::Uri;

use crate::wire::Live;

#[derive(Clone, Debug)]
pub enum Target {
    Url(Uri),
    /// A name, with or without the prefix, or an address.
    Ble(String),
}

impl Target {
    /// For where Bluetooth will not do.
    pub fn url(text: &str) -> anyhow::Result<Uri> {
        match text.parse()? {
            Self::Url(url) => Ok(url),
            Self::Ble(_) => anyhow::bail!("this needs the clock's address on the network"),
        }
    }
}

impl FromStr for Target {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        if let Some(name) = text.strip_prefix("ble:") {
            ensure!(
                !name.trim().is_empty(),
                "give the clock's name after ble:; `flagfall scan` lists the names"
            );
            return Ok(Self::Ble(name.trim().to_owned()));
        }
        let url = if text.contains("://") { text.parse() } else { format!("http://{text}").parse() };
        let url: Uri = url.ok().context("give the clock's address, such as http://192.168.1.20:8064")?;
        ensure!(url.scheme_str() == Some("http"), "a clock's address starts with http:// or ble:");
        Ok(Self::Url(url))
    }
}

/// One state from a clock.
pub struct Message {
    pub live: Live,
    /// All that was received, as a line of JSON.
    pub json: String,
}

impl TryFrom<Live> for Message {
    type Error = serde_json::Error;

    fn try_from(live: Live) -> serde_json::Result<Self> {
        Ok(Self { json: serde_json::to_string(&live)?, live })
    }
}
