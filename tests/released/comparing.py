"""Comparing today's results with stored ones. Keys may be added, and nothing else may change."""

import json
from pathlib import Path

import pytest

FIXTURES = Path(__file__).with_name("fixtures")
EXPECTED = json.loads((FIXTURES / "expected.json").read_text(encoding="utf-8"))
TEXTS = [record["text"] for record in EXPECTED["bundled"]]


def assert_kept(found, stored, place="result"):
    if isinstance(stored, dict):
        assert stored.keys() <= found.keys(), place
        for key, value in stored.items():
            assert_kept(found[key], value, f"{place}.{key}")
    elif isinstance(stored, list):
        assert len(found) == len(stored), place
        for index, value in enumerate(stored):
            assert_kept(found[index], value, f"{place}[{index}]")
    elif isinstance(stored, float):  # a score's last place depends on the CPU
        assert found == pytest.approx(stored, abs=0.002), place
    else:
        assert found == stored, place


def read_records(*paths):
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").splitlines())
    return list(map(json.loads, lines))
