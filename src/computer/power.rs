use dbus::nonblock::Proxy;
use flagfall_panel::HardwareReport;

use super::{CALL_WITHIN, with_system_bus};
use crate::owner::Handle;

/// Asks logind to shut the computer down when the keys say so. That stops the clock as any signal does, so the
/// game is stored and the displays go dark.
pub async fn switch_off_when_asked(clock: Handle) {
    const MAY_ASK_FOR_A_PASSWORD: bool = false;
    let (mut changes, mut was_asked) = (clock.changes(), false);
    while let Some(panel) = changes.next().await {
        let is_newly_asked = panel.is_switching_off() && !was_asked;
        was_asked = panel.is_switching_off();
        if !is_newly_asked {
            continue;
        }
        let outcome = with_system_bus(|bus| async {
            let logind = Proxy::new("org.freedesktop.login1", "/org/freedesktop/login1", CALL_WITHIN, bus);
            Ok(logind
                .method_call("org.freedesktop.login1.Manager", "PowerOff", (MAY_ASK_FOR_A_PASSWORD,))
                .await?)
        });
        match outcome.await {
            Ok(()) => tracing::info!("switching the computer off"),
            Err(error) => {
                tracing::error!("cannot switch the computer off (is polkitd installed?): {error:#}");
                clock.tell(HardwareReport::CannotSwitchOff);
            }
        }
    }
}
