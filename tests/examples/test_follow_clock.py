import re
import runpy
from dataclasses import astuple
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
decode = runpy.run_path(ROOT / "examples/follow_clock.py")["decode"]


def test_it_reads_the_manuals_examples():
    examples = re.findall(r"^# State: (.+)$", (ROOT / "docs/bluetooth.md").read_text(), re.MULTILINE)
    assert [astuple(decode(bytes.fromhex(example))) for example in examples] == [
        ("running", "black", 179_000, 179_500, 0, (1, 0), None, None),
        ("frozen", "black", 3000, 0, 0, (1, 0), "black", None),
        ("running", "white", 300_000, 300_000, 3500, (0, 0), None, None),
        ("over", "white", -15_000, 60_000, 0, (0, 0), None, "1/2"),
    ]


def test_it_refuses_another_version():
    with pytest.raises(ValueError, match="not a version 1 state"):
        decode(bytes([2] * 20))
