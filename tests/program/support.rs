use std::io::{BufRead, BufReader, Seek, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;
use tungstenite::WebSocket;

pub fn flagfall() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flagfall"));
    // No test may reach this machine's real Bluetooth.
    command.env("DBUS_SYSTEM_BUS_ADDRESS", "unix:path=/nonexistent");
    command
}

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn states(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_ref()).unwrap();
    stdin.rewind().unwrap();
    let output = flagfall().args(arguments).stdin(stdin).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

/// A simulated clock on a port of its own.
pub struct Clock {
    pub child: Child,
    pub url: String,
    pub dir: TempDir,
}

impl Clock {
    pub fn start(options: &[&str]) -> Self {
        Self::start_in(TempDir::new().unwrap(), options)
    }

    pub fn start_in(dir: TempDir, options: &[&str]) -> Self {
        let mut command = flagfall();
        command
            .args(["run", "--listen", "127.0.0.1:0", "--state-dir"])
            .arg(dir.path().join("state"))
            .args(options);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, url: line.rsplit(' ').next().unwrap().to_owned(), dir }
    }

    pub fn token_file(&self) -> String {
        self.dir.path().join("state/token").display().to_string()
    }

    pub fn ctl(&self, command: &str) -> Ran {
        let token_file = self.token_file();
        let options = ["ctl", "--to", &self.url, "--token-file", &token_file];
        run(&options.into_iter().chain(command.split(' ')).collect::<Vec<_>>(), "")
    }

    pub fn state(&self) -> Value {
        self.ctl("state").states().remove(0)
    }

    pub fn subscribe(&self) -> Subscription {
        let stream =
            TcpStream::connect(self.url.trim_start_matches("http://").trim_end_matches('/')).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        let url = format!("{}api/v1/ws", self.url.replace("http", "ws"));
        Subscription(tungstenite::client(url, stream).unwrap().0)
    }
}

impl Drop for Clock {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

pub struct Subscription(pub WebSocket<TcpStream>);

impl Subscription {
    pub fn next(&mut self) -> Value {
        serde_json::from_str(self.0.read().unwrap().to_text().unwrap()).unwrap()
    }
}
