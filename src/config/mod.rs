//! The config file: read, checked and turned into each part's settings. `docs/config.md` lists the keys.

mod file;
mod pins;

#[cfg(test)]
mod tests;

use std::fs::File;
use std::net::{Ipv4Addr, SocketAddr};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};
use toml::Spanned;

use self::pins::PinBoard;
use crate::engine::Control;
use crate::hardware::{DisplayWiring, InputWiring};
use crate::panel::{BySide, Contact, LeverKind, Side};
use crate::{ble, text_file};

pub const DEFAULT_LISTEN: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 8064);
const VERSION: u32 = 1;
const LIMIT_KIB: u64 = 256;

#[derive(Debug, PartialEq, Eq)]
pub struct Config {
    pub control: Option<Control>,
    pub state_dir: Option<PathBuf>,
    pub listen: SocketAddr,
    /// `None` when switched off.
    pub bluetooth: Option<ble::Settings>,
    /// `None` for a simulated clock.
    pub hardware: Option<Hardware>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Hardware {
    pub lever: LeverKind,
    pub settle: Duration,
    pub inputs: InputWiring,
    pub display: Option<DisplayWiring>,
}

impl Default for Config {
    fn default() -> Self {
        let bluetooth = Some(ble::Settings::default());
        Self { control: None, state_dir: None, listen: DEFAULT_LISTEN, bluetooth, hardware: None }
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
        Ok(Self {
            hardware: hardware(&file)?,
            bluetooth: bluetooth(file.bluetooth)?,
            control: file.control.map(|control| control.0),
            state_dir: file.state_dir,
            listen: file.http.listen.unwrap_or(DEFAULT_LISTEN),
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

fn bluetooth(section: file::Bluetooth) -> Result<Option<ble::Settings>, Problem> {
    if let Some(name) = &section.name
        && (!(1..=ble::LONGEST_NAME).contains(&name.get_ref().len())
            || name.get_ref().contains(char::is_control))
    {
        return Err(Problem::at(
            name,
            format!("the name must be 1 to {} bytes of plain text", ble::LONGEST_NAME),
        ));
    }
    let settings = ble::Settings { name: section.name.map(Spanned::into_inner), adapter: section.adapter };
    Ok(section.enabled.unwrap_or(true).then_some(settings))
}

fn hardware(file: &file::File) -> Result<Option<Hardware>, Problem> {
    let Some(lever) = &file.lever else {
        let others = [file.gpio.as_ref().map(Spanned::span), file.keys.as_ref().map(Spanned::span)];
        return match others.into_iter().flatten().chain(file.display.as_ref().map(Spanned::span)).next() {
            Some(span) => {
                Err(Problem { span, message: "a clock with hardware needs a [lever] section".into() })
            }
            None => Ok(None),
        };
    };
    let gpio = file.gpio.as_ref().map(|gpio| gpio.get_ref().clone()).unwrap_or_default();
    let sensors = BySide { left: &lever.get_ref().left, right: &lever.get_ref().right };
    let kind = lever_kind(&lever.get_ref().kind, sensors.left.is_some(), sensors.right.is_some())?;
    let keys =
        file.keys.iter().flat_map(|keys| keys.get_ref().pins()).map(|(key, pin)| (Contact::Key(key), pin));
    let contacts = Side::ALL.map(|side| (Contact::Lever(side), sensors[side])).into_iter().chain(keys);

    let mut board = PinBoard::new(&gpio);
    let pins = contacts.filter_map(|(contact, pin)| Some(board.input(contact, pin.as_ref()?)));
    Ok(Some(Hardware {
        lever: kind,
        settle: Duration::from_millis(gpio.settle_ms.map_or(5, |millis| millis.0.into())),
        inputs: InputWiring { backend: gpio.backend, pins: pins.collect::<Result<_, _>>()? },
        display: file.display.as_ref().map(|section| display(section.get_ref())).transpose()?,
    }))
}

fn lever_kind(kind: &Spanned<file::LeverKind>, left: bool, right: bool) -> Result<LeverKind, Problem> {
    match kind.get_ref() {
        file::LeverKind::OneSensor if left != right => Ok(LeverKind::OneSensor),
        file::LeverKind::OneSensor => Err(Problem::at(kind, "one sensor needs one pin: `left` or `right`")),
        _ if !(left && right) => {
            Err(Problem::at(kind, "this kind of lever needs two pins: `left` and `right`"))
        }
        file::LeverKind::TwoSensors => Ok(LeverKind::TwoSensors),
        file::LeverKind::Buttons => Ok(LeverKind::Buttons),
    }
}

fn display(section: &file::Display) -> Result<DisplayWiring, Problem> {
    let file::DisplayKind::Ht16k33 = section.kind;
    let address = |given: &Option<Spanned<u16>>, default| match given {
        Some(address) if !(0x70..=0x77).contains(address.get_ref()) => {
            Err(Problem::at(address, "an HT16K33's address is from 0x70 to 0x77"))
        }
        _ => Ok(given.as_ref().map_or(default, |address| *address.get_ref())),
    };
    let addresses = BySide { left: address(&section.left, 0x70)?, right: address(&section.right, 0x71)? };
    if let Some(given) =
        section.right.as_ref().or(section.left.as_ref()).filter(|_| addresses.left == addresses.right)
    {
        return Err(Problem::at(given, "the two displays need different addresses"));
    }
    Ok(DisplayWiring {
        bus: section.bus.clone().unwrap_or_else(|| "/dev/i2c-1".into()),
        addresses,
        brightness: section.brightness.map_or(12, |level| level.0),
    })
}
