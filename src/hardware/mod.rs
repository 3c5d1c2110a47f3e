//! GPIO, displays, lamps, the buzzer and the battery.

mod battery;
mod device;
mod display;
mod gpio;
mod output;
mod rfkill;
mod signals;

pub use battery::{Battery, BatteryWiring};
pub use display::{DisplayChips, DisplayWiring, TwoWire, find_backpacks};
pub use gpio::{Backend, GpioInputs, InputWiring, PI_LABELS, Pull, WiredPin, holder};
pub use output::Output;
pub use rfkill::{Block, bluetooth_block, follow_radio_switch, may_switch_radios};
pub use signals::SignalWiring;
