"""Tests with other programs, real file systems that fail, and networks of their own. They need root."""

import contextlib
import itertools
import json
import os
import socket
import subprocess
import time
import urllib.error
import urllib.request
from pathlib import Path

import pytest

BINARY = str(Path(os.environ.get("FLAGFALL", "target/debug/flagfall")).resolve())
PORTS = itertools.count(20_000 + os.getpid() % 100 * 100)


def sh(*command):
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def wait_for(what, probe):
    deadline = time.monotonic() + 60
    while not (value := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


class Server:
    def __init__(self, task, state_dir, *options, listen="127.0.0.1:0", inside=()):
        command = [*inside, BINARY, task, "--no-ble", "--listen", listen, "--state-dir", state_dir, *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().split()[-1]
        self.address = self.url.removeprefix("http://").strip("/")
        self.state_dir, self.token = state_dir, (state_dir / "token").read_text().strip()

    def request(self, method, path, body=None, token=None):
        """Returns the status, the media type and the bytes."""
        body = json.dumps(body) if isinstance(body, dict) else body
        body = body.encode() if isinstance(body, str) else body
        headers = {"Authorization": f"Bearer {self.token if token is None else token}"}
        request = urllib.request.Request(self.url + path.lstrip("/"), body or None, headers, method=method)
        try:
            response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=90)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, response.headers.get_content_type(), response.read()

    def ask(self, route, body=None, method=None):
        status, _, reply = self.request(method or ("POST" if body else "GET"), f"api/v1/{route}", body)
        assert status == 200, reply
        return json.loads(reply)

    def until_board(self, number=1, **wanted):
        def probe():
            rows = self.ask(f"boards?board={number}")
            return rows and wanted.items() <= rows[0].items() and rows[0]

        return wait_for(f"board {number} to have {wanted}", probe)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Hall(Server):
    def __init__(self, state_dir, *options, **where):
        super().__init__("hall", state_dir, "--no-mdns", *options, **where)

    def enrol(self, board, name, replace=False):
        spare = wait_for(name, lambda: [clock for clock in self.ask("hall")["spares"] if clock["name"] == name])[0]
        self.ask(f"boards/{board}/clock", {"id": spare["id"], "replace": replace}, "PUT")
        return self.until_board(board, clock=name, stale=False)


class Clock(Server):
    def __init__(self, state_dir, *options, **where):
        super().__init__("run", state_dir, *options, **where)

    def send(self, command):
        return self.ask("command", command)

    def until_faults(self, *faults):
        wait_for(f"the faults to be {faults}", lambda: self.ask("state")["faults"] == list(faults))

    def stored(self):
        return json.loads(sh(BINARY, "export", "--format", "json", "--state-dir", self.state_dir))

    def until_stored(self):
        entries = self.ask("games/current")["entries"]
        wait_for("the record to be stored", lambda: self.stored()["entries"][: len(entries)] == entries)


def free_port():
    """From below the range that the kernel hands out, so that no connection takes it while a server restarts."""
    while True:
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", next(PORTS))) as server:
            return server.getsockname()[1]


@pytest.fixture
def start():
    """Starts a clock, or another `kind` of server, for one test."""
    servers = []

    def start(*arguments, kind=Clock, **options):
        servers.append(kind(*arguments, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()


@pytest.fixture
def room(start, tmp_path):
    """Starts a hall with that many boards, whose clocks take its commands."""

    def room(count):
        clocks = [start(tmp_path / f"clock-{board}", "--name", f"Clock {board}") for board in range(1, count + 1)]
        hall = start(tmp_path / "room", *(word for clock in clocks for word in ("--clock", clock.address)), kind=Hall)
        for board, clock in enumerate(clocks, 1):
            hall.enrol(board, f"Clock {board}")
            hall.ask(f"boards/{board}/token", {"token": clock.token}, "PUT")
        return hall, clocks

    return room
