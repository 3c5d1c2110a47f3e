use std::env;
use std::path::PathBuf;

/// Where a system service keeps its state.
pub const SYSTEM: &str = "/var/lib/flagfall";

/// The directory that systemd provides, or else the user's own.
pub fn default() -> PathBuf {
    let variable = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let user = || variable("XDG_STATE_HOME").or_else(|| Some(variable("HOME")?.join(".local/state")));
    variable("STATE_DIRECTORY").or_else(|| Some(user()?.join("flagfall"))).unwrap_or_else(|| SYSTEM.into())
}
