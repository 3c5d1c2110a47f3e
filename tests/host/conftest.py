"""Tests that need root on the host: real file systems that fail, and networks of their own."""

import json
import os
import subprocess
import time
import urllib.request
from pathlib import Path

import pytest

BINARY = str(Path(os.environ.get("FLAGFALL", "target/debug/flagfall")).resolve())


def sh(*command):
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def wait_for(what, probe):
    deadline = time.monotonic() + 60
    while not (value := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


class Clock:
    def __init__(self, state_dir, *options, listen="127.0.0.1:0", inside=()):
        command = [*inside, BINARY, "run", "--no-ble", "--listen", listen, "--state-dir", state_dir, *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().split()[-1]
        self.state_dir, self.token = state_dir, (state_dir / "token").read_text().strip()

    def ask(self, route, command=None):
        request = urllib.request.Request(
            f"{self.url}api/v1/{route}", command and command.encode(), {"Authorization": f"Bearer {self.token}"}
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30) as response:
            return json.load(response)

    def send(self, command):
        return self.ask("command", command)

    def until_faults(self, *faults):
        wait_for(f"the faults to be {faults}", lambda: self.ask("state")["faults"] == list(faults))

    def stored(self):
        return json.loads(sh(BINARY, "export", "--format", "json", "--state-dir", self.state_dir))

    def until_stored(self):
        entries = self.ask("games/current")["entries"]
        wait_for("the record to be stored", lambda: self.stored()["entries"][: len(entries)] == entries)

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def start():
    clocks = []

    def start(*arguments, **options):
        clocks.append(Clock(*arguments, **options))
        return clocks[-1]

    yield start
    for clock in clocks:
        clock.kill()
