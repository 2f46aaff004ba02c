"""Every released command and flag still exists."""

import pytest

from released.command_line import describe_commands
from released.comparing import EXPECTED


def assert_accepts_as_much(now, then):
    assert now["required"] <= then["required"] and now["repeats"] >= then["repeats"]
    assert set(now["takes"]) >= set(then["takes"])


@pytest.mark.parametrize("name", EXPECTED["commands"])
def test_a_command_takes_what_it_took(name):
    now, then = describe_commands()[name], EXPECTED["commands"][name]
    assert now["flags"].keys() >= then["flags"].keys()
    assert len(now["arguments"]) >= len(then["arguments"])
    for flag, about in then["flags"].items():
        assert_accepts_as_much(now["flags"][flag], about)
    for pair in zip(now["arguments"], then["arguments"], strict=False):
        assert_accepts_as_much(*pair)
    added = [about for flag, about in now["flags"].items() if flag not in then["flags"]]
    added += now["arguments"][len(then["arguments"]) :]
    assert not any(about["required"] for about in added)
