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

/// For a client: the user's own directory if it has that file, or else the service's if there is one.
pub fn holding(file: &str) -> PathBuf {
    let (own, system) = (default(), PathBuf::from(SYSTEM));
    if !own.join(file).exists() && system.exists() { system } else { own }
}

/// A directory in memory that systemd keeps from one run of the service to the next.
pub fn in_memory() -> Option<PathBuf> {
    env::var_os("RUNTIME_DIRECTORY").map(PathBuf::from).filter(|path| path.is_absolute())
}
