//! Has a Swiss round paired by another program.

use std::io::ErrorKind;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use flagfall_tournament::Pairings;
use tokio::process::Command;

const PATIENCE: Duration = Duration::from_mins(5);
const HOW_TO_GET_ONE: &str = "no Swiss pairing engine is installed. On the hall's computer run `python3 -m venv engine && \
    engine/bin/pip install gacrux`, and start the hall with `--python engine/bin/python`, or set swiss.python in its config. bbpPairings and JaVaFo work \
    too, with --swiss-engine";

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Swiss pairings")]
pub struct SwissEngine {
    /// The Python in which gacrux is installed [default: python3]
    #[arg(long, value_name = "PROGRAM")]
    pub python: Option<String>,
    /// Use this instead, such as "bbpPairings --dutch" or "java -jar javafo.jar". It is given FILE -p OUTPUT
    #[arg(long, value_name = "COMMAND")]
    pub swiss_engine: Option<String>,
}

impl SwissEngine {
    /// This one if it names any program, and otherwise the other.
    pub fn or(self, other: Self) -> Self {
        if self.python.is_some() || self.swiss_engine.is_some() { self } else { other }
    }

    fn python(&self) -> Command {
        Command::new(self.python.as_deref().unwrap_or("python3"))
    }

    pub async fn pair(&self, trf: &str) -> Result<Pairings> {
        let dir = tempfile::tempdir()?;
        let (input, output) = (dir.path().join("event.trf"), dir.path().join("pairings.txt"));
        std::fs::write(&input, trf)?;
        let mut command = self.command(&input, &output)?;
        let program = command.as_std().get_program().display().to_string();
        let running = command.stdin(Stdio::null()).kill_on_drop(true).output();
        let ran = match tokio::time::timeout(PATIENCE, running)
            .await
            .context("the pairing engine took over five minutes")?
        {
            Err(error) if error.kind() == ErrorKind::NotFound && self.swiss_engine.is_none() => {
                bail!(HOW_TO_GET_ONE)
            }
            ran => ran.with_context(|| format!("cannot run the pairing engine {program}"))?,
        };
        let [out, errors] = [&ran.stdout, &ran.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        if !ran.status.success() && self.swiss_engine.is_none() && !self.has_gacrux().await {
            bail!(HOW_TO_GET_ONE);
        }
        let answer = std::fs::read_to_string(&output).unwrap_or_else(|_| out.to_string());
        Pairings::read(&answer).filter(|_| ran.status.success()).ok_or_else(|| {
            let said =
                errors.lines().chain(out.lines()).rfind(|line| !line.trim().is_empty()).unwrap_or("nothing");
            anyhow!("the pairing engine gave no pairings. It said: {said:.300}")
        })
    }

    async fn has_gacrux(&self) -> bool {
        let mut import = self.python();
        import.args(["-c", "import gacrux.pairingchecker"]).stdin(Stdio::null()).kill_on_drop(true);
        import.output().await.is_ok_and(|ran| ran.status.success())
    }

    fn command(&self, input: &Path, output: &Path) -> Result<Command> {
        let Some(line) = &self.swiss_engine else {
            let mut command = self.python();
            command.args(["-m", "gacrux.pairingchecker", "-p", "-dT", "-i"]).arg(input);
            return Ok(command);
        };
        let words = shlex::split(line).unwrap_or_default();
        let (program, arguments) = words.split_first().context("--swiss-engine is not a command")?;
        let mut command = Command::new(program);
        command.args(arguments).arg(input).arg("-p").arg(output);
        Ok(command)
    }
}
