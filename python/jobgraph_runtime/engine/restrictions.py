"""What a managed service refuses and Apache Spark allows, known by Databricks' error conditions."""

from __future__ import annotations

import re

OTHER_COMPUTE = "Or use a cluster without this limit, such as Databricks' classic compute."

SETTING = r"\[CONFIG_NOT_AVAILABLE[.\]]"
# Of a table with a row filter or a column mask.
HISTORY = r"\[(\w+_FEATURE_NOT_SUPPORTED\.(DESCRIBE_HISTORY|TIME_TRAVEL)|FGAC_TIME_TRAVEL_NOT_SUPPORTED)[.\]]"
SERVERLESS = r"\[NOT_SUPPORTED_WITH_SERVERLESS[.\]]"

REMEDIES = {
    SETTING: f"Leave that setting alone. {OTHER_COMPUTE}",
    HISTORY: (
        "Time travel, loads by version, the mode history and a notebook's own writes need a table's history. "
        "Use a table with no row filter or column mask, and put those on a view of it."
    ),
    r"\[UC_COMMAND_NOT_SUPPORTED.*input_file_name": 'Set "file_column" on the source, and use that column.',
    rf"(?i){SERVERLESS}.*global temp": f'Remove the option "scope", or write a table. {OTHER_COMPUTE}',
    rf"(?i){SERVERLESS}.*(persist|cache|checkpoint)": f"Remove the cache or the checkpoint. {OTHER_COMPUTE}",
}


def is_setting_refused(error: BaseException) -> bool:
    return re.search(SETTING, str(error)) is not None


def is_history_refused(error: BaseException) -> bool:
    return re.search(HISTORY, str(error)) is not None


def is_refused_on_serverless(error: BaseException) -> bool:
    return re.search(SERVERLESS, str(error)) is not None


def with_remedy(message: str, error: BaseException) -> str:
    """The service says what it refuses, but not what to change in a job."""
    remedy = next((remedy for sign, remedy in REMEDIES.items() if re.search(sign, str(error))), None)
    return f"{message}\n{remedy}" if remedy else message


def is_managed_storage(location: str) -> bool:
    """Unity Catalog lets nobody reach the folders of its managed tables by path."""
    return "/__unitystorage/" in f"{location}/"
