//! Pins: written as a number or a table, given their defaults, and each used once.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserialize, Deserializer, MapAccess, Unexpected, Visitor};
use toml::Spanned;

use super::problem::Problem;
use super::values::{Within, Word};
use crate::hardware::{Backend, PI_LABELS, Pull, WiredPin};

const PI_LINES: u32 = 54;

#[derive(Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Active {
    Low,
    High,
}

#[derive(Default, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct PinTable {
    line: u32,
    chip: Option<String>,
    active: Option<Word<Active>>,
    pull: Option<Word<Pull>>,
}

pub struct Pin(PinTable);

pub type OptionalPin = Option<Spanned<Pin>>;

/// The `[gpio]` section: what each pin has unless it says otherwise.
#[derive(Clone, Default, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gpio {
    #[serde(default)]
    pub backend: Word<Backend>,
    pub chip: Option<String>,
    pub active: Option<Word<Active>>,
    pub pull: Option<Word<Pull>>,
    pub settle_ms: Option<Within<1, 50>>,
}

// By hand, because an untagged enum would hide which key of a table is wrong.
impl<'de> Deserialize<'de> for Pin {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PinVisitor)
    }
}

struct PinVisitor;

impl<'de> Visitor<'de> for PinVisitor {
    type Value = Pin;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a line number, or a table such as { line = 17, active = \"high\" }")
    }

    fn visit_i64<E: de::Error>(self, line: i64) -> Result<Pin, E> {
        let line = line.try_into().map_err(|_| E::invalid_value(Unexpected::Signed(line), &self))?;
        Ok(Pin(PinTable { line, ..PinTable::default() }))
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Pin, A::Error> {
        PinTable::deserialize(MapAccessDeserializer::new(table)).map(Pin)
    }
}

/// Hands out each line once.
pub struct PinAllocator<'a> {
    defaults: &'a Gpio,
    taken: Vec<(Option<String>, u32, String)>,
}

impl<'a> PinAllocator<'a> {
    pub fn new(defaults: &'a Gpio) -> Self {
        Self { defaults, taken: Vec::new() }
    }

    pub fn backend(&self) -> Backend {
        self.defaults.backend.0
    }

    pub fn reserve_on_pi(&mut self, lines: &[u32], user: &str) {
        self.taken.extend(lines.iter().map(|&line| (None, line, user.to_owned())));
    }

    pub fn input(&mut self, key: String, pin: &Spanned<Pin>) -> Result<WiredPin, Problem> {
        let active_low = !matches!(pin.get_ref().0.active.or(self.defaults.active), Some(Word(Active::High)));
        let idle = if active_low { Pull::Up } else { Pull::Down };
        self.take(key, pin, active_low, self.defaults.pull.map_or(idle, |pull| pull.0))
    }

    /// Outputs are active high, whatever the switches are.
    pub fn output(&mut self, key: String, pin: &Spanned<Pin>) -> Result<WiredPin, Problem> {
        self.take(key, pin, matches!(pin.get_ref().0.active, Some(Word(Active::Low))), Pull::Up)
    }

    fn take(
        &mut self,
        key: String,
        pin: &Spanned<Pin>,
        active_low: bool,
        pull: Pull,
    ) -> Result<WiredPin, Problem> {
        let table = &pin.get_ref().0;
        let (chip, line) = (table.chip.clone().or_else(|| self.defaults.chip.clone()), table.line);
        if chip.is_some() && self.defaults.backend.0 == Backend::Rppal {
            return Err(Problem::at(
                pin,
                "rppal drives only the Pi's own header: name no chip, or use gpiocdev",
            ));
        }
        if chip.is_none() && line >= PI_LINES {
            return Err(Problem::at(
                pin,
                format!("a Raspberry Pi has no pin {line}; on another board, set gpio.chip"),
            ));
        }
        let identity = chip
            .as_deref()
            .filter(|chip| !PI_LABELS.contains(chip))
            .map(|chip| chip.trim_start_matches("/dev/").to_owned());
        if let Some((.., user)) = self.taken.iter().find(|taken| (&taken.0, taken.1) == (&identity, line)) {
            return Err(Problem::at(pin, format!("pin {line} is used twice: for {user} and for {key}")));
        }
        self.taken.push((identity, line, key.clone()));
        Ok(WiredPin { key, chip, line, active_low, pull: table.pull.map_or(pull, |own| own.0) })
    }
}
