use anyhow::Result;
use flagfall_panel::Face;

/// Something that shows the clock's face: the displays, or the lamps and the buzzer.
pub(super) trait Device: Send {
    /// Shows `face`; missing digits are blank. With `set_up`, assumes nothing about the device's state.
    fn show(&mut self, face: &Face, set_up: bool) -> Result<()>;
}
