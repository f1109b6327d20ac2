"""What a state belongs to, and where it lies: the same from every checkout, and another for every other data."""

from __future__ import annotations

import hashlib
import json
import posixpath
import re
from urllib.parse import unquote

from ..engine.identifiers import table_sql
from ..engine.options import Options
from ..engine.paths import is_table_name, join_path, split_location
from ..engine.restrictions import is_managed_storage
from ..engine.run import Run
from ..engine.target import Target
from ..readers.connectors import read_connector, read_jdbc, read_kafka
from ..stores.iceberg import iceberg_table
from ..stores.jdbc import jdbc_options
from ..writers.connectors import ConnectorTarget
from ..writers.jdbc import JdbcTarget
from ..writers.kafka import KafkaTarget
from .increment import Source

STATE_FOLDER = "_jobgraph_state"
NAMES_A_PLACE = re.compile(
    r"(url|uri|host|hosts|nodes|port|servers|database|schema|keyspace|project|dataset|region|endpoint|table|query"
    r"|collection|resource|topic|subscribe|subscribepattern|assign|scope)$"
)
PLACE_IN_URL = r"(?i)(currentSchema|schema|database(Name)?|db|instanceName|serverName|port(Number)?|options)="


def digest(*parts: object) -> str:
    """A server's address or a query may hold a secret, so only this is stored."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def address_in(url: str) -> str:
    """A URL with no user, and with only those of its settings that say where the data is."""
    address, *settings = re.split(r"[?&;]", re.sub(r"(?i)(?<=//)[^/;?]*@|(?<=thin:)[^@]*", "", url))
    kept = (setting for setting in settings if re.match(PLACE_IN_URL, setting))
    return ";".join([address, *sorted(kept)])


def server_place(node: str, format: str, path: str, options: Options, *, is_jdbc: bool) -> str:
    """Without the credentials, which change while the data stays."""
    given = jdbc_options(node, format, options) if is_jdbc else options
    named = {name.lower(): value for name, value in given.items() if NAMES_A_PLACE.search(name.lower())}
    for name in [name for name in named if name.endswith(("url", "uri"))]:
        named[name] = address_in(named[name])
    return digest(format, path, sorted((name, " ".join(value.split())) for name, value in named.items()))


def table_folder(run: Run, node: str, format: str, name: str, options: Options) -> str | None:
    """Where a catalog would put a table of that name, which need not exist. None if it keeps that to itself."""
    full = iceberg_table(run, node, name, options) if format == "iceberg" else table_sql(name)
    catalog, *parts = (part.strip("`") for part in full.split("."))
    warehouse = format == "iceberg" and run.settings.get(f"spark.sql.catalog.{catalog}.warehouse")
    if warehouse and "/" in warehouse:
        return join_path(warehouse, "/".join(parts))
    schema = full.rpartition(".")[0]
    folder = run.spark.catalog.databaseExists(schema) and run.spark.catalog.getDatabase(schema).locationUri
    return join_path(unquote(folder), parts[-1].lower()) if folder and not is_managed_storage(folder) else None


def full_name(run: Run, format: str, path: str) -> str:
    """With its catalog, since a pipeline's bronze.orders is another table in each."""
    lacks_catalog = format == "delta" and path.count(".") == 1
    return (f"{run.spark.catalog.currentCatalog()}.{path}" if lacks_catalog else path).lower()


def folder_of(run: Run, node: str, format: str, path: str, options: Options) -> str | None:
    if format in ("delta", "iceberg") and is_table_name(path):
        return table_folder(run, node, format, path, options)
    return run.paths.resolve(path, node).replace("\\", "/").rstrip("/")


def state_folder(run: Run, target: Target, state: str | None) -> tuple[str, bool]:
    """A destination's log, and whether that lies beside its data."""
    options = Options(target.options)
    if isinstance(target, (JdbcTarget, KafkaTarget, ConnectorTarget)) and target.format != "hudi":
        folder, is_jdbc = None, isinstance(target, JdbcTarget)
        place = server_place(target.node, target.format, target.path, options, is_jdbc=is_jdbc)
    else:
        folder = folder_of(run, target.node, target.format, target.path, options)
        place = digest(split_location(folder) if folder else full_name(run, target.format, target.path))
    parent, _, name = (folder or target.path).rpartition("/")
    if folder and state is None and not parent.endswith(":/"):  # The top of a bucket has nothing beside it.
        return f"{parent}/{STATE_FOLDER}/of-{name}", True
    if state is None and not run.paths.base:
        raise target.error(
            f"The load's state cannot lie beside {target.path}, and this cluster has no place for relative paths. "
            'Set the job\'s "state" to a folder that lasts, such as /Volumes/main/etl/state, or give the cluster a '
            "base_path."
        )
    root = run.paths.resolve(state or STATE_FOLDER, target.node).rstrip("/")
    return f"{root}/of-{re.sub(r'[^A-Za-z0-9_.]+', '-', name)}-{place}", False


def source_keys(source: Source, measure: str, log_folder: str) -> list[str]:
    """A source is known by its place, and by the way to it from the state, in case the two are moved together."""
    node, options = source.node.id, source.options
    is_served = source.reader in (read_jdbc, read_kafka, read_connector) and source.format != "hudi"
    if is_served or source.format == "view":
        place = server_place(node, source.format, source.path, options, is_jdbc=source.reader is read_jdbc)
        return [digest(measure, place)]
    folder = folder_of(source.run, node, source.format, source.path, options)
    if folder is None:
        return [digest(measure, full_name(source.run, source.format, source.path))]
    (host, names), (log_host, log_names) = split_location(folder), split_location(log_folder)
    way = posixpath.relpath("/".join(["", *names]) or "/", "/".join(["", *log_names]))
    return [digest(measure, host, names), *([digest(measure, way)] if host == log_host else [])]
