"""The Python client on bleak, as `pip install` gives it, on a second controller."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from clock import key, rock
from machine import wait_for

HERE = Path(__file__).parent


def install(machine, share):
    version = machine.sh("python3 -V").split()[1]
    platforms = [f"--platform=manylinux{suffix}_x86_64" for suffix in ("2014", "_2_28", "_2_34")]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--only-binary=:all:"]
        + ["--no-compile", f"--python-version={version}", *platforms, f"--target={share}"]
        + [HERE.parents[1] / "clients/python"],
        check=True,
    )
    shutil.copy(HERE / "guest/python_client.py", share)


@pytest.mark.slow
def test_it_scans_pairs_commands_reads_the_history_and_reconnects(any_clock, second_adapter, scratch):
    clock, machine = any_clock, any_clock.machine
    install(machine, scratch / "share/python")
    clock.configure(('# name = "Board 1"', 'name = "Board 1"'))
    clock.start("5m", bluetooth=True)
    machine.sh("rm -f /run/passkey /run/pairing-is-open; systemd-run -q --collect -u watch"
               " -p StandardOutput=truncate:/run/watch -p StandardError=journal"
               " python3 /rig/python/python_client.py")  # fmt: skip

    def said(index):
        def probe():
            is_running = machine.call("sh", "systemctl is-active watch")[0] == 0
            lines = machine.sh("cat /run/watch || true").split("\n")[index:-1]
            assert lines or is_running, "the client has failed"
            return lines

        return json.loads(wait_for(f"the client's step {index}", probe)[0])

    assert said(0) == {"loaded": True}
    assert said(1) == {"heard": [["Board 1", 300_000]]}
    assert said(2) == {"control": "5m", "unpaired": "unauthorized"}
    clock.open_pairing()
    machine.call("write", "/run/pairing-is-open", "yes")
    machine.call("write", "/run/passkey", f"{clock.passkey():06}\n")
    assert said(3) == {"black_ms": 270_000, "pause": "not-running"}

    rocks = [step for ply in range(30) for step in rock(0.2 + ply / 10, ["left", "right"][ply % 2])]
    clock.play(key(0, "start") + rocks + key(3.5, "start"))
    presses = said(4)["presses"]
    state = clock.until(phase="paused")
    assert [press["color"] for press in presses] == ["white", "black"] * 15
    assert presses[-1]["remaining_ms"] == state["black"]["remaining_ms"]

    clock.stop()
    clock.start("7m", bluetooth=True)
    assert said(5) == {"white_ms": 480_000}
