//! What a card says of its `flagfall.txt`, for somebody who has never seen a config.

use super::file::Wifi;
use super::settings::{ACCESS_POINT_ADDRESS, Settings};
use crate::config::Problem;
use crate::http::host_label;

/// The mistake with its line, and what usually mends it.
pub fn explain(problem: &Problem, text: &str) -> String {
    let line = text.lines().nth(problem.line_index(text)).unwrap_or_default();
    [problem.describe(text)]
        .into_iter()
        .chain(hint(line, text).map(str::to_owned))
        .collect::<Vec<_>>()
        .join("\n")
}

fn hint(line: &str, text: &str) -> Option<&'static str> {
    let (key, value) =
        line.split_once('=').map_or((line.trim(), ""), |(key, value)| (key.trim(), value.trim()));
    let is_truth = ["true", "false", "yes", "no"].contains(&value.trim_matches('"').to_lowercase().as_str());
    let is_quoted = value.starts_with('"') && value.ends_with('"') && value.matches('"').count() == 2;
    let is_toml = crate::config::table(text).is_ok();
    Some(if text.starts_with(r"{\rtf") {
        "The file was saved as rich text. Save it as plain text."
    } else if line.contains('\u{a0}') {
        "The line has a space copied from a web page. Type the line again."
    } else if value.contains('\\') {
        r"Write a backslash twice: \\"
    } else if key == "access_point" && is_truth && !["true", "false"].contains(&value) {
        "Write true or false, in small letters and with no quotes."
    } else if is_toml {
        return None;
    } else if line.contains(['“', '”', '„', '‘', '«', '»']) {
        "The editor has put in curly quotes. Use straight ones: \""
    } else if crate::config::table(line).is_ok() {
        "Change the line that the file has already, and do not add a second."
    } else if !value.is_empty() && !is_quoted {
        "Text goes between two quotes, as in: name = \"Board 1\""
    } else {
        return None;
    })
}

pub fn describe(Settings { name, clock, system, .. }: &Settings) -> String {
    let (role, config, port) =
        system.hall.as_ref().map_or(("clock", &clock.config, "8064"), |hall| ("hall", hall, "8065"));
    let listen = config.get("http").and_then(|http| http.get("listen")?.as_str());
    let port = listen.and_then(|address| address.rsplit(':').next()).unwrap_or(port);
    let mut pages = format!("http://{}.local:{port}", host_label(name.as_str()));
    let wifi = match &system.wifi {
        None if system.hall.is_some() => "none, so it needs a network cable".into(),
        None => "none, unless a hall has given it one".into(),
        Some(Wifi { network, is_access_point: false }) => format!("joins \"{}\"", network.name()),
        Some(Wifi { network, is_access_point: true }) => {
            pages = format!("http://{ACCESS_POINT_ADDRESS}:{port} or {pages}");
            format!("makes the network \"{}\"", network.name())
        }
    };
    let renamed = if system.hall.is_some() { "" } else { ", unless a hall has renamed it" };
    let ssh = if system.ssh_key.is_some() { "on, for root with that key" } else { "off" };
    format!("Role:  {role}\nName:  {name}{renamed}\nWi-Fi: {wifi}\nPage:  {pages}\nSSH:   {ssh}")
}
