//! GPIO and displays.

mod display;
mod gpio;
mod ht16k33;

pub use display::{DisplayWiring, Displays};
pub use gpio::{Backend, GpioInputs, InputPin, InputWiring, Pull};
