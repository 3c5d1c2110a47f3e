//! Holds the program to what each release offered: anything may be added, and nothing changed or removed.
//!
//! Each folder in `tests/release` is named after a release's commit, and is never edited once it is recorded.
//!
//! | In the folder | Is |
//! |---|---|
//! | `config/`, `commands.txt` | Every key, value and command, which must still be understood |
//! | `library.rs` | Every public item, which must still compile |
//! | `scripts.txt` | Games that between them set every word of the state and every bit of Bluetooth |
//! | `tour.txt`, `files/` | A call of every route and command-line output, in the notation of [`steps`] |
//! | `recorded/` | What the release made of all that, and of `--help` |
//!
//! To add a release, check its commit out, copy the newest folder without `recorded/`, extend the copy with
//! what is new, and name its `library.rs` below. Then run
//!
//! ```sh
//! FLAGFALL_RECORD=FOLDER cargo test --test program release::
//! ```
//!
//! Recording never overwrites a file, so it cannot bless a change by mistake.

mod answer;
mod bluetooth;
mod facts;
mod flags;
mod folder;
mod inputs;
mod json;
mod openapi;
mod states;
mod steps;
mod tour;

#[path = "../../release/f98263a/library.rs"]
mod library_f98263a;

#[test]
fn every_library_is_compiled() {
    for release in folder::releases() {
        let path = format!("/{}/library.rs\"]", release.name);
        assert!(include_str!("mod.rs").contains(&path), "name {}'s library.rs in {}", release.name, file!());
    }
}
