//! How either program runs its async work, and with what status it ends.

use std::io::{self, Write};
use std::process::ExitCode;

use tokio::runtime::{Builder, LocalOptions, LocalRuntime};

/// The clock makes all its runtimes here. One call of `Builder::build` would link the scheduler for many threads,
/// and the C maths library with it: a megabyte that a wired clock would lock into memory.
fn runtime(enable: fn(&mut Builder) -> &mut Builder) -> io::Result<LocalRuntime> {
    enable(&mut Builder::new_current_thread()).build_local(LocalOptions::default())
}

/// For a thread whose work waits only for channels and timers.
pub fn block_on_without_io<T>(work: impl Future<Output = T>) -> T {
    runtime(Builder::enable_time).expect("only the I/O driver can fail to start").block_on(work)
}

pub fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let runtime = runtime(Builder::enable_all)?;
    let outcome = runtime.block_on(work);
    // A stalled disk, or a question that nobody answers, must not keep the process alive.
    runtime.shutdown_background();
    outcome
}

/// Why the program ends unhappily, which decides its exit status.
pub enum Failure {
    /// The clock refused, or something outside went wrong.
    Failed(anyhow::Error),
    /// The user's text or file is wrong.
    BadInput(anyhow::Error),
}

impl Failure {
    pub fn bad_input(error: impl Into<anyhow::Error>) -> Self {
        Self::BadInput(error.into())
    }
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

pub fn exit_status(outcome: Result<(), Failure>) -> ExitCode {
    let (status, error) = match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        // Whoever reads the output, such as `head`, has seen enough.
        Err(Failure::Failed(error)) if is_broken_pipe(&error) => return ExitCode::SUCCESS,
        Err(Failure::Failed(error)) => (1, error),
        Err(Failure::BadInput(error)) => (2, error),
    };
    writeln!(io::stderr(), "flagfall: {error:#}").ok();
    ExitCode::from(status)
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
