//! The one owner of the clock's state, and the handle through which everything else reaches it.
//!
//! The owner has a thread to itself and reads the inputs there, so it knows which edges it has seen
//! before it commits a flag. It never logs, writes or waits for anyone: outputs take snapshots.

mod handle;
mod request;
mod sequencer;
mod snapshot;
mod store_progress;
mod systemd;
mod thread;
mod wakeup;

pub use handle::{Handle, StateChange};
pub use request::{Rejection, Request, request_id};
pub use snapshot::{Checkpoint, Snapshot};
pub use store_progress::StoreProgress;
pub use systemd::Systemd;
pub use thread::{Inputs, NoInputs, Owner};
pub use wakeup::{Wakeup, wait_readable};
