"""Follows and commands a Flagfall chess clock, over the network or Bluetooth."""

from ._bluetooth import BluetoothClock
from ._clock import Clock
from ._error import ClockError
from ._network import NetworkClock
from ._scan import Found, find, scan
from ._state import Advertisement, Color, Player, Press, State, format_time

__all__ = [
    "Advertisement",
    "BluetoothClock",
    "Clock",
    "ClockError",
    "Color",
    "Found",
    "NetworkClock",
    "Player",
    "Press",
    "State",
    "find",
    "format_time",
    "scan",
]
