//! Single lines through gpiocdev: finding their chip, and driving or reading them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use gpiocdev::line::{Bias, Drive, Value};
use gpiocdev::request::Builder;
use gpiocdev::{Chip, Request};

use super::{PI_LABELS, Pull, WiredPin};

/// Asks the kernel for a pin, set up by `configure`.
pub fn request(pin: &WiredPin, configure: impl FnOnce(&mut Builder) -> &mut Builder) -> Result<Request> {
    let request = || -> Result<_> {
        let mut builder = Request::builder();
        builder.on_chip(free_line(pin)?).with_consumer("flagfall").with_line(pin.line);
        Ok(configure(&mut builder).request()?)
    };
    request().with_context(|| pin.unusable())
}

pub fn bias(pull: Pull) -> Bias {
    match pull {
        Pull::Up => Bias::PullUp,
        Pull::Down => Bias::PullDown,
        Pull::None => Bias::Disabled,
    }
}

/// A line with no edges to time. These go through gpiocdev on a Raspberry Pi too.
pub struct Line {
    request: Request,
    pin: WiredPin,
}

impl Line {
    pub fn input(pin: &WiredPin) -> Result<Self> {
        Self::open(pin, |line| line.as_input().with_bias(bias(pin.pull)))
    }

    /// Inactive to begin with.
    pub fn output(pin: &WiredPin) -> Result<Self> {
        Self::open(pin, |line| line.as_output(Value::from(pin.active_low)))
    }

    /// Let go of to begin with.
    pub fn open_drain(pin: &WiredPin) -> Result<Self> {
        Self::open(pin, |line| {
            line.as_output(Value::Active).with_drive(Drive::OpenDrain).with_bias(bias(pin.pull))
        })
    }

    fn open(pin: &WiredPin, configure: impl FnOnce(&mut Builder) -> &mut Builder) -> Result<Self> {
        Ok(Self { request: request(pin, configure)?, pin: pin.clone() })
    }

    pub fn set(&self, active: bool) -> Result<()> {
        self.request
            .set_lone_value(Value::from(active != self.pin.active_low))
            .with_context(|| self.pin.unusable())
    }

    pub fn is_active(&self) -> Result<bool> {
        let high = self.request.lone_value().with_context(|| self.pin.unusable())? == Value::Active;
        Ok(high != self.pin.active_low)
    }
}

/// Who holds the pin, if anybody does.
pub fn holder(pin: &WiredPin) -> Result<Option<String>> {
    Ok(look_up(pin).with_context(|| pin.unusable())?.1)
}

/// Finds the chip, and explains what the kernel would only call invalid or busy.
fn free_line(pin: &WiredPin) -> Result<PathBuf> {
    match look_up(pin)? {
        (_, Some(holder)) => bail!("it is busy: {holder:?} holds it"),
        (chip, None) => Ok(chip),
    }
}

fn look_up(pin: &WiredPin) -> Result<(PathBuf, Option<String>)> {
    let chip = find_chip(pin.chip.as_deref())?;
    let info = chip.info()?;
    if pin.line >= info.num_lines {
        bail!("{} has only lines 0 to {}", info.label, info.num_lines.saturating_sub(1));
    }
    let line = chip.line_info(pin.line)?;
    Ok((chip.path().to_owned(), line.used.then_some(line.consumer)))
}

/// Chips are numbered in the order in which they appear, so a label is the safer way to name one.
fn find_chip(wanted: Option<&str>) -> Result<Chip> {
    let mut found = Vec::new();
    for path in gpiocdev::chip::chips()? {
        match Chip::from_path(&path).and_then(|chip| Ok((chip.info()?, chip))) {
            Ok((info, chip)) => {
                let named =
                    |wanted: &str| wanted == info.label || wanted == info.name || Path::new(wanted) == path;
                if wanted.map_or_else(|| PI_LABELS.contains(&info.label.as_str()), named) {
                    return Ok(chip);
                }
                found.push(format!("{} labelled {:?}", info.name, info.label));
            }
            Err(error) => found.push(format!("{}, which cannot be opened ({error})", path.display())),
        }
    }
    let found = if found.is_empty() { "no GPIO chip at all".to_owned() } else { found.join(", ") };
    Err(match wanted {
        Some(wanted) => anyhow!("there is no GPIO chip {wanted:?}; this machine has {found}"),
        None => anyhow!(
            "there is no Raspberry Pi header (on another board, set gpio.chip); this machine has {found}"
        ),
    })
}
