//! `flagfall ctl`.

use std::io::{Write, stderr, stdin, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use ureq::http::Uri;

use super::{Failure, Remote, block_on, state_dir};
use crate::client::ble::Radio;
use crate::client::{Target, http};
use crate::panel::Action;
use crate::web::{Token, is_loopback_host};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    remote: Remote,
    /// The file with the clock's token [default, for a clock on this machine: `token` in its state directory]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// `state`, which needs no token or pairing, or a command from the list below
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    if let Some(option) = arguments.command.iter().find(|word| word.starts_with("--")) {
        return Err(Failure::BadInput(anyhow!(
            "options go before the command: flagfall ctl {option} … COMMAND"
        )));
    }
    let text = arguments.command.join(" ");
    let command =
        Some(text.as_str()).filter(|text| !["state", "show"].contains(&text.trim().to_lowercase().as_str()));
    command.map(str::parse::<Action>).transpose().map_err(Failure::bad_input)?;
    let state = match &arguments.remote.to {
        Target::Url(url) => match command {
            Some(command) => post(url, "command", arguments.token_file.as_deref(), command)?,
            None => http::state(url)?,
        },
        Target::Ble(name) => block_on(over_bluetooth(arguments.remote.adapter.as_deref(), name, command))?,
    };
    Ok(writeln!(stdout(), "{state}")?)
}

async fn over_bluetooth(adapter: Option<&str>, name: &str, command: Option<&str>) -> anyhow::Result<String> {
    let radio = Radio::open(adapter).await?;
    let clock = radio.connect(name).await?;
    let state = async {
        if let Some(command) = command {
            radio
                .pair(clock.address(), || async {
                    tokio::task::spawn_blocking(ask_for_passkey).await.ok().flatten()
                })
                .await?;
            clock.command(command).await?;
            return clock
                .state()
                .await
                .context("the command was carried out, but the state after it is unknown");
        }
        clock.state().await
    };
    let state = state.await;
    clock.close().await;
    Ok(serde_json::to_string(&state?)?)
}

fn ask_for_passkey() -> Option<u32> {
    write!(stderr(), "Type the six digits that the clock shows: ").ok();
    stdin().lines().next()?.ok()?.replace(' ', "").trim().parse().ok().filter(|&key| key < 1_000_000)
}

/// With the token in `file` or, for a clock on this machine, in its state directory.
pub fn post(url: &Uri, route: &str, file: Option<&Path>, body: &str) -> Result<String, Failure> {
    if file.is_none() && !url.host().is_some_and(is_loopback_host) {
        return Err(Failure::BadInput(anyhow!("a clock on another machine needs --token-file")));
    }
    let path = file.map_or_else(|| state_dir::holding(Token::FILE_NAME).join(Token::FILE_NAME), Into::into);
    let remedy = "give --token-file the file `token` from the clock's state directory";
    let token = Token::read(&path).map_err(|error| Failure::BadInput(anyhow!("{error:#}; {remedy}")))?;
    Ok(http::post(url, route, token.as_str(), body).map_err(|error| {
        if error.is::<http::WrongToken>() { anyhow!("{}: {error}; {remedy}", path.display()) } else { error }
    })?)
}
