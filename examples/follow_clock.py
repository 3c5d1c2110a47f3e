"""Prints a Flagfall clock's times whenever they change. docs/bluetooth.md explains the bytes.

pip install bleak
python follow_clock.py ["Board 1"]
"""

import asyncio
import struct
import sys
from dataclasses import dataclass

from bleak import BleakClient, BleakScanner

STATE = "f1a60002-7c3b-4d52-9e81-5b0c2a64d8e7"
PHASES = ["setup", "ready", "running", "paused", "frozen", "over"]
COLORS = ["white", "black"]
RESULTS = [None, "1-0", "0-1", "1/2", "+/-", "-/+", "-/-"]


@dataclass
class State:
    phase: str
    turn: str
    white_ms: int
    black_ms: int
    delay_ms: int
    moves: tuple[int, int]
    first_flag: str | None
    result: str | None


def decode(value: bytes | bytearray) -> State:
    if len(value) != 20 or value[0] != 1:
        raise ValueError(f"not a version 1 state: {value.hex()}")
    status, results, white_ms, black_ms, white_moves, black_moves, delay = struct.unpack("<2x2B2i2H2xH", value)
    return State(
        phase=PHASES[status & 7],
        turn=COLORS[status >> 3 & 1],
        white_ms=white_ms,
        black_ms=black_ms,
        delay_ms=delay * 10,
        moves=(white_moves, black_moves),
        first_flag=COLORS[status >> 7] if status & 0x60 else None,
        result=RESULTS[results & 7],
    )


async def follow(name: str | None) -> None:
    def is_wanted(found: str) -> bool:
        return found == f"Flagfall {name}" if name else found.startswith("Flagfall ")

    device = await BleakScanner.find_device_by_filter(lambda _, heard: is_wanted(heard.local_name or ""))
    if device is None:
        sys.exit("no such clock is in range")
    gone = asyncio.Event()
    async with BleakClient(device, disconnected_callback=lambda _: gone.set()) as clock:
        # Subscribing before reading leaves no gap for a change to fall into.
        await clock.start_notify(STATE, lambda _, value: print(decode(value), flush=True))
        print(decode(await clock.read_gatt_char(STATE)), flush=True)
        await gone.wait()


if __name__ == "__main__":
    asyncio.run(follow(sys.argv[1] if len(sys.argv) > 1 else None))
