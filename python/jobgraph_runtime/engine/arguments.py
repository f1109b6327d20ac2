"""The script's command line, also as AWS Glue fills it."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Sequence
from difflib import SequenceMatcher

from .job import Job

VALUE_OPTIONS = ("param", "params", "base-path", "attempt")
FLAGS = {
    "check": "analyse everything, write nothing",
    "full-refresh": "rebuild what incremental sources feed",
    "events": "print lines of JSON in place of words",
    "samples": "with --events, also print a few failing rows",
}
ALWAYS_ON_GLUE = ("JOB_NAME", "JOB_ID", "JOB_RUN_ID")
GLUE_OPTION = re.compile(
    r"JOB_[A-Z_]+|WORKFLOW_[A-Z_]+|SECURITY_CONFIGURATION|TempDir|scriptLocation|conf|class"
    r"|(enable|extra|job|continuous-log|spark-event|additional-python|python-modules|datalake|user-jars)-.+"
)
NEAR_MISS = 0.75


def parse_arguments(job: Job, arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=f"Runs the job {job.name}.".replace("%", "%%"))
    parser.add_argument("--param", action="append", default=[], metavar="NAME=VALUE", help="a parameter's value")
    parser.add_argument("--params", metavar="FILE", help="a JSON object of parameters' values")
    parser.add_argument("--base-path", metavar="PATH", help="where relative paths start; by default, beside the script")
    parser.add_argument("--attempt", type=int, default=1, metavar="N", help="which try of a pipeline's step this is")
    for flag, help in FLAGS.items():
        parser.add_argument(f"--{flag}", action="store_true", help=help)
    given = sys.argv[1:] if arguments is None else arguments
    options = options_in(given)
    on_glue = any(name in ALWAYS_ON_GLUE for name, _ in options)
    parser.set_defaults(on_glue=on_glue)
    return parser.parse_args(own_arguments(job, options, parser) if on_glue else given)


def options_in(arguments: Sequence[str]) -> list[tuple[str, str | None]]:
    """Glue's arguments are a map, in which a value may be empty or missing. A stray word is a name by itself."""
    options: list[tuple[str, str | None]] = []
    for argument in arguments:
        if not argument.startswith("--") and options and options[-1][1] is None:
            options[-1] = (options[-1][0], argument)
        else:
            name, equals, value = argument.removeprefix("--").partition("=")
            options.append((name, value if equals else None))
    return options


def own_arguments(job: Job, options: list[tuple[str, str | None]], parser: argparse.ArgumentParser) -> list[str]:
    """Glue also passes options that it does not document, so an unknown one is refused only if it looks like ours."""
    params = [param.name for param in job.params]
    own = []
    for name, value in options:
        if name in FLAGS:
            if (value or "true").lower() not in ("true", "false"):
                parser.error(f"--{name} takes true or false")
            own += [f"--{name}"] * ((value or "").lower() != "false")
        elif name in VALUE_OPTIONS or name in params:
            if value is None:
                parser.error(f"--{name} needs a value")
            own.append(f"--{name}={value}" if name in VALUE_OPTIONS else f"--param={name}={value}")
        elif name.replace("-", "_") in params or not GLUE_OPTION.fullmatch(name):
            if meant := next((known for known in [*FLAGS, *VALUE_OPTIONS, *params] if resembles(name, known)), None):
                parser.error(f"there is no option --{name}. Did you mean --{meant}?")
            print(f"--{name} is no option or parameter of this job, and is left to Glue.")
    return own


def resembles(typed: str, known: str) -> bool:
    typed, known = (re.sub("[-_]", "", name.lower()) for name in (typed, known))
    is_cut_short = len(typed) > 2 and known.startswith(typed)
    return is_cut_short or sorted(typed) == sorted(known) or SequenceMatcher(None, typed, known).ratio() >= NEAR_MISS
