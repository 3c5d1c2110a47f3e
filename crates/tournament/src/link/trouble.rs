/// What the arbiter should know of a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Trouble {
    #[error("it is in use by {0}, so its clock is not followed")]
    Displaced(String),
    #[error("its clock has been another's, and is not followed until you set or start it")]
    Vacated,
    #[error("{0}")]
    NotSet(String),
    #[error("its clock is silent, so the result may have to be entered by hand")]
    Silent,
    #[error("another game is on its clock, so the result may have to be entered by hand")]
    OtherGame,
    #[error("a result was entered before any move, and is ignored. If it was the last game's, correct that")]
    StrayResult,
    #[error(
        "a forfeit was entered at its clock against a player who may have moved, so enter the result by hand"
    )]
    ForfeitOfMover,
    #[error(
        "its clock was started with White on the wrong side, so ask who won and enter the result by hand"
    )]
    SidesSwapped,
    #[error("its clock does not show the hall's result, and cannot be told: put that right on its keys")]
    Disagrees,
    #[error("its clock is silent, so it gets no game")]
    SilentAndIdle,
    #[error("an unfinished game is on its clock, so it gets no game")]
    Occupied,
    #[error("it is in use by {0}, so it gets no game")]
    Taken(String),
}

impl Trouble {
    /// For programs to decide on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Displaced(_) | Self::Vacated => "displaced",
            Self::NotSet(_) => "not-set",
            Self::Silent => "silent",
            Self::OtherGame => "other-game",
            Self::StrayResult => "stray-result",
            Self::ForfeitOfMover => "forfeit-of-mover",
            Self::SidesSwapped => "sides-swapped",
            Self::Disagrees => "disagrees",
            Self::SilentAndIdle => "silent-and-idle",
            Self::Occupied => "occupied",
            Self::Taken(_) => "taken",
        }
    }
}
