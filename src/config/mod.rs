//! The config file: read, checked and turned into each part's settings. `docs/config.md` lists the keys.

mod display;
mod file;
mod hardware;
mod pins;

#[cfg(test)]
mod tests;

use std::fs::File;
use std::net::{Ipv4Addr, SocketAddr};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, anyhow};
use toml::Spanned;

pub use self::hardware::Hardware;
use crate::engine::{Penalties, Rules};
use crate::panel::{MOST_OPTIONS, Model, OptionList, Settings};
use crate::{ble, broadcast, store, text_file};

const DEFAULT_LISTEN: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 8064);
pub const SYSTEM_FILE: &str = "/etc/flagfall/flagfall.toml";
const VERSION: u32 = 1;
const LIMIT_KIB: u64 = 256;

#[derive(Debug, PartialEq, Eq)]
pub struct Config {
    pub name: Option<Name>,
    pub panel: Settings,
    pub state_dir: Option<PathBuf>,
    /// The size at which old games are pruned.
    pub store_mib: u32,
    pub listen: SocketAddr,
    pub broadcast: broadcast::Settings,
    /// `None` when switched off.
    pub bluetooth: Option<ble::Settings>,
    /// `None` for a simulated clock.
    pub hardware: Option<Hardware>,
}

impl Default for Config {
    fn default() -> Self {
        let bluetooth = Some(ble::Settings::default());
        Self {
            name: None,
            panel: Settings::default(),
            state_dir: None,
            store_mib: store::DEFAULT_LIMIT_MIB,
            listen: DEFAULT_LISTEN,
            broadcast: broadcast::Settings::default(),
            bluetooth,
            hardware: None,
        }
    }
}

/// What the clock is called on Bluetooth and the network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name(pub String);

impl FromStr for Name {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if !(1..=ble::LONGEST_NAME).contains(&name.len()) || name.contains(char::is_control) {
            return Err(format!("the name must be 1 to {} bytes of plain text", ble::LONGEST_NAME));
        }
        Ok(Self(name.to_owned()))
    }
}

/// What is wrong, and at which bytes of the file.
#[derive(Debug)]
struct Problem {
    span: Range<usize>,
    message: String,
}

impl Problem {
    fn at<T>(value: &Spanned<T>, message: impl Into<String>) -> Self {
        Self { span: value.span(), message: message.into() }
    }

    fn describe(&self, text: &str) -> String {
        let number = text.bytes().take(self.span.start).filter(|&byte| byte == b'\n').count();
        let line: String = text.lines().nth(number).unwrap_or_default().trim().chars().take(100).collect();
        format!("line {}: {}\n    {line}", number + 1, self.message.trim())
    }
}

impl Config {
    /// The one loader, for `run` and `check-config` alike.
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        let text = File::open(path)
            .and_then(|file| text_file::read(file, LIMIT_KIB))
            .with_context(|| format!("cannot read {}", path.display()))?;
        Self::parse(&text).map_err(|problem| anyhow!("{}, {}", path.display(), problem.describe(&text)))
    }

    pub fn load_or_default(path: Option<&Path>) -> anyhow::Result<Self> {
        path.map_or_else(|| Ok(Self::default()), Self::load)
    }

    fn parse(text: &str) -> Result<Self, Problem> {
        // The version comes first: a newer file's keys would only give misleading errors.
        if let Some(version) =
            from_toml::<file::Versioned>(text)?.version.filter(|found| *found.get_ref() != VERSION)
        {
            return Err(Problem::at(
                &version,
                format!("this flagfall reads only version {VERSION} of the config"),
            ));
        }
        let file: file::File = from_toml(text)?;
        let (hardware, style) = hardware::read(&file)?;
        if let Some(dir) = file.state_dir.as_ref().filter(|dir| dir.get_ref().starts_with("~")) {
            return Err(Problem::at(dir, "write the path in full: ~ means nothing here"));
        }
        Ok(Self {
            hardware,
            name: file.name.map(|name| name.0),
            store_mib: file.store_mib.as_ref().map_or(Ok(store::DEFAULT_LIMIT_MIB), store_mib)?,
            bluetooth: (file.bluetooth.enabled.unwrap_or(true))
                .then_some(ble::Settings { name: None, adapter: file.bluetooth.adapter }),
            panel: Settings {
                control: file.control.map(|control| control.0),
                options: file.options.as_ref().map(options).transpose()?.unwrap_or_default(),
                rules: rules(&file.rules),
                style,
                sound: file.sound,
                radios_off: file.radios_off,
                remote_press: file.lever.is_some_and(|lever| lever.get_ref().remote_press),
                ..Settings::default()
            },
            state_dir: file.state_dir.map(Spanned::into_inner),
            broadcast: broadcast::Settings {
                delay: file.broadcast.delay.map(|delay| delay.0),
                text_dir: file.broadcast.text_dir,
                livechess: file.broadcast.livechess.map(|address| address.0.0),
            },
            listen: file.http.listen.map_or(DEFAULT_LISTEN, |address| address.0.0),
        })
    }
}

fn from_toml<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, Problem> {
    toml::from_str(text).map_err(|error| Problem {
        span: error.span().unwrap_or_default(),
        message: error
            .message()
            .replace("unknown field", "unknown key")
            .replace("unknown variant", "unknown value"),
    })
}

fn store_mib(size: &Spanned<i64>) -> Result<u32, Problem> {
    let fitting = u32::try_from(*size.get_ref()).ok().filter(|size| (1..=65_536).contains(size));
    fitting.ok_or_else(|| Problem::at(size, "expected a number from 1 to 65536"))
}

fn options(section: &Spanned<file::Options>) -> Result<OptionList, Problem> {
    let file::Options { list, own } = section.get_ref();
    let model = match list {
        None => Some(Model::Dgt2010),
        Some(name) if name.get_ref().eq_ignore_ascii_case("none") => None,
        Some(name) => Some(
            Model::named(name.get_ref())
                .ok_or_else(|| Problem::at(name, "expected dgt2010, dgt2000 or none"))?,
        ),
    };
    let own =
        own.iter().map(|text| text.get_ref().parse().map_err(|reason: String| Problem::at(text, reason)));
    OptionList::new(model, &own.collect::<Result<Vec<_>, _>>()?)
        .ok_or_else(|| Problem::at(section, format!("there must be from 1 to {MOST_OPTIONS} options in all")))
}

fn rules(section: &file::Rules) -> Rules {
    let time = |given: Option<file::Spelled<file::Time>>| given.map(|spelled| spelled.0.0);
    let penalty = |given, usual| time(given).map_or(usual, Option::unwrap_or_default);
    let usual = Penalties::default();
    Rules {
        default_time: time(section.default_time).flatten(),
        first_move: time(section.first_move).flatten(),
        penalties: Penalties {
            standard: penalty(section.penalty_standard, usual.standard),
            rapid: penalty(section.penalty_rapid, usual.rapid),
            blitz: penalty(section.penalty_blitz, usual.blitz),
        },
    }
}
