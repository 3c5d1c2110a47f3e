"""A client's view of the service, written from the tables in docs/bluetooth.md."""

import struct
from types import SimpleNamespace

STATE = "f1a60002-7c3b-4d52-9e81-5b0c2a64d8e7"
CONTROL = "f1a60003-7c3b-4d52-9e81-5b0c2a64d8e7"

PHASES = ["setup", "ready", "running", "paused", "frozen", "over"]
RESULTS = [None, "1-0", "0-1", "1/2", "+/-", "-/+", "-/-"]
COLORS = ["white", "black"]


def decode(value):
    version, seq, status, results, *numbers, _delay = struct.unpack("<4B2i2H2BH", value)
    assert version == 1
    flags = (bool(status & 0x20), bool(status & 0x40))
    return SimpleNamespace(
        seq=seq,
        phase=PHASES[status & 7],
        turn=COLORS[status >> 3 & 1],
        white_side=["left", "right"][status >> 4 & 1],
        flags=flags,
        first_flag=COLORS[status >> 7] if any(flags) else None,
        result=RESULTS[results & 7],
        proposed=RESULTS[results >> 3 & 7],
        times=tuple(numbers[0:2]),
        moves=tuple(numbers[2:4]),
        periods=tuple(numbers[4:6]),
    )
