use std::io::{BufRead, BufReader, Seek, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;
use tempfile::TempDir;
use tungstenite::WebSocket;

pub fn flagfall() -> Command {
    // `FLAGFALL` names another build to test, such as one for arm64 behind an emulator.
    isolated(Command::new(std::env::var_os("FLAGFALL").unwrap_or(env!("CARGO_BIN_EXE_flagfall").into())))
}

pub fn flagfalld() -> Command {
    isolated(Command::new(env!("CARGO_BIN_EXE_flagfalld")))
}

fn isolated(mut command: Command) -> Command {
    command.env("TZ", "UTC").env_remove("RUNTIME_DIRECTORY");
    // No test may reach this machine's real Bluetooth.
    command.env("DBUS_SYSTEM_BUS_ADDRESS", "unix:path=/nonexistent");
    command
}

pub fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into()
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

/// Returns the first value that `probe` gives.
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_mins(1);
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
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
        Self::serve(flagfall().arg("run"), dir, options)
    }

    pub fn start_flagfalld(dir: TempDir, options: &[&str]) -> Self {
        Self::serve(&mut flagfalld(), dir, options)
    }

    /// A hall is reached and ended as a clock is. It follows only the clocks that it is given.
    pub fn start_hall(options: &[&str]) -> Self {
        Self::start_hall_in(TempDir::new().unwrap(), options)
    }

    pub fn start_hall_in(dir: TempDir, options: &[&str]) -> Self {
        Self::serve(flagfall().args(["hall", "--no-ble", "--no-mdns"]), dir, options)
    }

    fn serve(command: &mut Command, dir: TempDir, options: &[&str]) -> Self {
        // As under systemd, if the test has made that directory.
        command.envs(Some(("RUNTIME_DIRECTORY", dir.path().join("run"))).filter(|(_, path)| path.exists()));
        command.args(["--listen", "127.0.0.1:0", "--state-dir"]).arg(dir.path().join("state")).args(options);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, url: line.rsplit(' ').next().unwrap().to_owned(), dir }
    }

    /// Ends it with that signal, and returns its directory for the next.
    pub fn end(mut self, signal: Signal) -> TempDir {
        kill(Pid::from_raw(self.child.id().cast_signed()), signal).unwrap();
        assert_eq!(self.child.wait().unwrap().success(), signal == Signal::SIGTERM);
        std::mem::replace(&mut self.dir, TempDir::new().unwrap())
    }

    pub fn state_dir(&self) -> PathBuf {
        self.dir.path().join("state")
    }

    pub fn address(&self) -> &str {
        self.url.trim_start_matches("http://").trim_end_matches('/')
    }

    pub fn bearer(&self) -> String {
        format!("Bearer {}", self.token())
    }

    pub fn token(&self) -> String {
        std::fs::read_to_string(self.token_file()).unwrap().trim().to_owned()
    }

    pub fn post_without_token(&self, route: &str, body: &Value) -> (u16, Value) {
        let mut response =
            agent().post(format!("{}api/v1/{route}", self.url)).send(body.to_string()).unwrap();
        (response.status().as_u16(), serde_json::from_reader(response.body_mut().as_reader()).unwrap())
    }

    /// The status and body of a request to the API: a POST with the token if there is a body.
    pub fn http(&self, route: &str, body: Option<&str>) -> (u16, String) {
        let agent = agent();
        let url = format!("{}api/v1/{route}", self.url);
        let mut response = match body {
            Some(body) => agent.post(url).header("Authorization", self.bearer()).send(body).unwrap(),
            None => agent.get(url).call().unwrap(),
        };
        (response.status().as_u16(), response.body_mut().read_to_string().unwrap())
    }

    /// Sends commands, separated by semicolons, which must all be accepted.
    pub fn play(&self, commands: &str) {
        for command in commands.split("; ") {
            let (status, reply) = self.http("command", Some(command));
            assert_eq!(status, 200, "{command}: {reply}");
        }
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
        self.connect("/api/v1/ws").unwrap()
    }

    pub fn connect(&self, path: &str) -> Result<Subscription, String> {
        let stream = TcpStream::connect(self.address()).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        let opened = tungstenite::client(format!("ws://{}{path}", self.address()), stream);
        opened.map(|(socket, _)| Subscription(socket)).map_err(|error| error.to_string())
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
