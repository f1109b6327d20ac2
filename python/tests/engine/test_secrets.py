import base64
import random

import pytest

from jobgraph_runtime.engine.secrets import Secrets

KEY = "sk-Live9fQ2xWv7TzPq4LmN8bR5"


def masked(text: str, secret: str = KEY) -> str:
    secrets = Secrets()
    secrets.add(secret)
    return str(secrets.mask(text))


@pytest.mark.parametrize("form", [KEY.upper(), KEY[::-1], KEY.encode().hex().upper(), KEY[5:12], KEY[:17]])
def test_a_changed_or_partial_secret_is_masked(form: str) -> None:
    assert masked(f"<{form}>") == "<***>"


def test_base64_is_masked_whatever_comes_before_the_secret() -> None:
    for user in ("a:", "ab:", "abc:"):
        assert len(masked(base64.b64encode(f"{user}{KEY}".encode()).decode())) < 16


def test_a_secret_that_is_cut_anywhere_leaves_two_characters_at_most() -> None:
    choices = random.Random(1)
    for _ in range(200):
        secret = "".join(choices.choices("abcdefgh", k=30))
        length = choices.randint(3, 29)
        assert masked(f"| {secret[:length]}...{secret[-length:]} |", secret) == "| ***...*** |"


def test_ordinary_words_that_a_secret_holds_stay() -> None:
    assert (
        masked("postgresql refused the orders...", "jdbc:postgresql://db/orders") == "postgresql refused the orders..."
    )
