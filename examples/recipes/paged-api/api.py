"""Reads an HTTP API whose pages look like {"items": [...], "next": "/orders?page=2"}."""

import json
import time
from collections.abc import Iterator
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urljoin, urlsplit
from urllib.request import Request, urlopen

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

ATTEMPTS = 4


def read_pages(spark: SparkSession, url: str, token: str, columns: str) -> DataFrame:
    """Every page's items. They pass through the driver, which suits up to a few million."""
    texts = spark.createDataFrame([(json.dumps(item),) for item in items_at(url, token)], "item STRING")
    return texts.select(F.from_json("item", columns, {"mode": "FAILFAST"}).alias("item")).select("item.*")


def items_at(first: str, token: str) -> Iterator[Any]:
    url, seen = first, set()
    while url not in seen:
        seen.add(url)
        page = fetch(url, token)
        yield from page["items"]
        if not page.get("next"):
            return
        url = urljoin(url, page["next"])
        if urlsplit(url)[:2] != urlsplit(first)[:2]:
            raise ValueError(f"The next page is on another server, which must not get the token: {url}")
    raise ValueError(f"The pages go round in a circle at {url}")


def fetch(url: str, token: str, attempt: int = 1) -> Any:
    request = Request(url)
    request.add_unredirected_header("Authorization", f"Bearer {token}")
    try:
        with urlopen(request, timeout=60) as response:
            return json.load(response)
    except HTTPError as error:
        if attempt == ATTEMPTS or error.code not in (429, 502, 503, 504):
            raise
        wait = error.headers.get("Retry-After", "")
        time.sleep(int(wait) if wait.isdigit() else 2**attempt)
        return fetch(url, token, attempt + 1)
