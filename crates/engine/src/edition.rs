/// Which rules a game is worked out by. A stored game is its commands, so it comes back the same only under the
/// rules that it was played by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Edition {
    /// Release 0.1.0. A Bronstein press could leave less than the delay, and `undo` took the press's increment off a
    /// time that had been set since.
    First,
    #[default]
    Present,
}
