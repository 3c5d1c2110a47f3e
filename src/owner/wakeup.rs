use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use nix::poll::{PollFd, PollFlags, ppoll};
use nix::sys::eventfd::{EfdFlags, EventFd};

/// Wakes a thread that is waiting on files. It stays readable from `wake` until `reset`.
#[derive(Debug)]
pub struct Wakeup(EventFd);

impl Wakeup {
    pub fn new() -> io::Result<Self> {
        Ok(Self(EventFd::from_flags(EfdFlags::EFD_CLOEXEC | EfdFlags::EFD_NONBLOCK)?))
    }

    pub fn wake(&self) {
        // It fails only if the counter is full, and then it is readable anyway.
        self.0.write(1).ok();
    }

    /// Returns whether it had been woken.
    pub fn reset(&self) -> bool {
        self.0.read().is_ok()
    }
}

impl AsFd for Wakeup {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// Sleeps until one of `files` is readable or `timeout` passes. A signal may end the sleep early.
pub fn wait_readable<'a>(files: impl IntoIterator<Item = BorrowedFd<'a>>, timeout: Option<Duration>) {
    let mut files: Vec<_> = files.into_iter().map(|file| PollFd::new(file, PollFlags::POLLIN)).collect();
    ppoll(&mut files, timeout.map(Into::into), None).ok();
}
