//! `flagfall ctl`.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use ureq::Agent;
use ureq::http::{StatusCode, Uri};

use super::{Failure, state_dir};
use crate::panel::Action;
use crate::web::{Token, is_loopback_host};

const TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_REPLY: u64 = 64 * 1024;

#[derive(clap::Args)]
pub struct Arguments {
    /// The clock's address
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8064", value_parser = address)]
    to: Uri,
    /// The file with the clock's token [default, for a clock on this machine: `token` in its state directory]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// `state`, which needs no token, or a command from the list below
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

fn address(text: &str) -> anyhow::Result<Uri> {
    let url: Uri = if text.contains("://") { text.parse()? } else { format!("http://{text}").parse()? };
    ensure!(url.scheme_str() == Some("http"), "a clock's address starts with http://");
    Ok(url)
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    if let Some(option) = arguments.command.iter().find(|word| word.starts_with("--")) {
        return Err(Failure::BadInput(anyhow!(
            "options go before the command: flagfall ctl {option} … COMMAND"
        )));
    }
    let command = arguments.command.join(" ");
    let api = format!("{}/api/v1", arguments.to.to_string().trim_end_matches('/'));
    // No proxy and no redirects: the token goes to the clock alone.
    let config = Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
    let agent: Agent = config.timeout_global(Some(TIMEOUT)).build().into();

    let response = if ["state", "show"].contains(&command.trim().to_lowercase().as_str()) {
        agent.get(format!("{api}/state")).call()
    } else {
        command.parse::<Action>().map_err(Failure::bad_input)?;
        let bearer = format!("Bearer {}", token(arguments)?.as_str());
        agent.post(format!("{api}/command")).header("Authorization", bearer).send(&command)
    };
    let mut response = response.with_context(|| format!("no answer from a clock at {}", arguments.to))?;
    let status = response.status();
    let body = response.body_mut().with_config().limit(LONGEST_REPLY).read_to_string().unwrap_or_default();
    let reply: serde_json::Value = serde_json::from_str(&body).unwrap_or_default();
    match (status, reply["error"].as_str()) {
        (StatusCode::OK, _) if reply["phase"].is_string() => Ok(writeln!(stdout(), "{body}")?),
        (StatusCode::UNAUTHORIZED, Some(_)) => {
            Err(anyhow!("that is not this clock's token: give --token-file").into())
        }
        (_, Some(reason)) => Err(anyhow!("refused: {reason}").into()),
        _ => Err(anyhow!("{} does not answer as a clock would ({status})", arguments.to).into()),
    }
}

fn token(arguments: &Arguments) -> anyhow::Result<Token> {
    if let Some(path) = &arguments.token_file {
        return Token::read(path);
    }
    if !arguments.to.host().is_some_and(is_loopback_host) {
        bail!("a clock on another machine needs --token-file");
    }
    let [own, system] =
        [state_dir::default(), state_dir::SYSTEM.into()].map(|dir| dir.join(Token::FILE_NAME));
    let use_system = !own.exists() && PathBuf::from(state_dir::SYSTEM).exists();
    Token::read(if use_system { &system } else { &own }).context("no token: give --token-file")
}
