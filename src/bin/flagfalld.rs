//! The `flagfalld` program: the clock, with none of the hall or the command line's tools.

fn main() -> std::process::ExitCode {
    flagfall::daemon_main()
}
