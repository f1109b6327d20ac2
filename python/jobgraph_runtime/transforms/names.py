"""The transforms that make up the names of columns. The catalog predicts those names, and must agree."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StructField, StructType

from ..engine.identifiers import backticked
from ..engine.node import Node

LETTERS = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "ł": "l", "þ": "th", "ı": "i"}
SPELLED = str.maketrans({**LETTERS, "%": " percent ", "#": " number ", "'": "", "’": ""})


def flatten_structs(
    node: Node, df: DataFrame, *, columns: Sequence[str] = (), separator: str = "_", depth: float = math.inf
) -> DataFrame:
    for column in df.select(*map(backticked, columns)).schema if columns else ():
        if not isinstance(column.dataType, StructType):
            kind = column.dataType.typeName()
            remedy = "Explode it first" if kind in ("array", "map") else 'Take it out of "columns"'
            raise node.error(f"{column.name} is of type {kind}, and only a struct has fields. {remedy}.", "columns")
    chosen = {name.lower() for name in columns}
    paths = [
        path
        for column in df.schema
        for path in leaves(column, depth if not chosen or column.name.lower() in chosen else 0)
    ]
    refuse_clashes(node, ((".".join(path), separator.join(path)) for path in paths), 'choose another "separator"')
    values = [F.col(".".join(map(backticked, path))) for path in paths]
    return df.select(*(value.alias(separator.join(path)) if path[1:] else value for value, path in zip(values, paths)))


def leaves(field: StructField, depth: float) -> Iterator[tuple[str, ...]]:
    if depth > 0 and isinstance(field.dataType, StructType):
        yield from ((field.name, *path) for inner in field.dataType for path in leaves(inner, depth - 1))
    else:
        yield (field.name,)


def clean_names(node: Node, df: DataFrame, *, number_clashes: bool = False) -> DataFrame:
    old = df.columns
    new = [snake_case(name) or f"column_{position}" for position, name in enumerate(old, 1)]
    if number_clashes:
        new = list(numbered(new))
    refuse_clashes(node, zip(old, new), 'set "on_clash" to "number"')
    return df.toDF(*new)


def snake_case(name: str) -> str:
    """Only Latin letters lose their accents: in other scripts a mark makes another letter."""
    unaccented = re.sub(r"(?<=[A-Za-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFKD", name))
    spaced = re.sub(r"[a-z](?=[A-Z])|[A-Z0-9](?=[A-Z][a-z]{2})", r"\g<0> ", unicodedata.normalize("NFC", unaccented))
    spelled = spaced.lower().translate(SPELLED)
    words = "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in spelled).split()
    return re.sub(r"^[0-9]", r"_\g<0>", "_".join(words))


def numbered(names: Sequence[str]) -> Iterator[str]:
    taken = set(names)
    last_numbers: dict[str, int] = {}
    for name in names:
        number = last_numbers.get(name, 0) + 1
        while number > 1 and f"{name}_{number}" in taken:
            number += 1
        last_numbers[name] = number
        yield f"{name}_{number}" if number > 1 else name


def refuse_clashes(node: Node, renames: Iterable[tuple[str, str]], remedy: str) -> None:
    origins: dict[str, str] = {}
    for old, new in renames:
        if new.lower() in origins:
            cause = f'"{origins[new.lower()]}" and "{old}" would both give a column "{new}".'
            raise node.error(f"{cause} Rename one first, or {remedy}.")
        origins[new.lower()] = old
