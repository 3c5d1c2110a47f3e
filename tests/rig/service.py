"""The clock as the package installs it."""

import json
import re

from clock import Clock, assert_charged, key, millis_between, rock
from machine import wait_for

HOUR = 3_600_000


class Service(Clock):
    config_file = "/etc/flagfall/flagfall.toml"

    def start(self):
        self.machine.sh("systemctl reset-failed && systemctl start flagfall")
        self.until_restarted()

    def until_restarted(self):
        def new_pid():
            shown = self.machine.sh("systemctl show -p MainPID -p SubState flagfall")
            pid = int(re.search(r"MainPID=(\d+)", shown)[1])
            return "=running" in shown and pid != self.pid and pid

        self.pid = wait_for("the service to start", new_pid)
        return self.until()

    def log(self):
        return self.machine.sh("journalctl -q -o cat -u flagfall --cursor-file=/run/service-cursor || true")

    def stored(self):
        return json.loads(self.machine.sh("flagfall export --format json --state-dir /var/lib/flagfall"))

    def open_game(self):
        """White makes a move of an hour's game. Returns its time once it has been stored."""
        self.ctl("control 1h")
        pressed = self.play(key(0, "start") + rock(0.5, "left"))[0.5]
        wait_for("the press to be stored", lambda: self.stored()["moves"] == 1)
        return pressed

    def assert_black_is_charged_since(self, pressed):
        replied = self.play(rock(0.05, "right"))[0.05]
        state = self.until(phase="running", turn="white", away_ms=None)
        assert_charged(HOUR - state["black"]["remaining_ms"], millis_between(pressed, replied))

    def doctor(self):
        status, out, _ = self.machine.call("sh", "flagfall doctor")
        assert status == ("FAIL" in out), out
        return out
