import random

import pytest

from jobgraph_runtime.checks.thresholds import parse_threshold
from jobgraph_runtime.engine.errors import JobError

UNITS = {"": 1, "%": 1, "s": 1, "M": 60, "h": 3600, "d": 86400, "w": 604800}


def test_a_threshold_reads_as_arithmetic_does() -> None:
    chance = random.Random(1)

    def amount() -> tuple[str, float]:
        number, unit = chance.randint(-3, 3) / 2, chance.choice(list(UNITS))
        return f"{number:g}{chance.choice(['', ' '])}{unit}", number * UNITS[unit]

    for _ in range(200):
        (_, value), (a, low), (b, high) = amount(), amount(), amount()
        holds = {
            a: value == low,
            f"<{a}": value < low,
            f"<= {a}": value <= low,
            f" > {a} ": value > low,
            f">={a}": value >= low,
            f"<> {a}": value != low,
            f"Between {a} AND {b}": low <= value <= high,
            f"not  between {a} and {b}": not low <= value <= high,
        }
        assert {text: parse_threshold(text, "rule", "must_be")(value) for text in holds} == holds


def test_other_words_are_their_fields_fault() -> None:
    with pytest.raises(JobError, match="is not a threshold") as raised:
        parse_threshold("about 5", "rule", "warn")
    assert (raised.value.node, raised.value.field) == ("rule", "warn")
