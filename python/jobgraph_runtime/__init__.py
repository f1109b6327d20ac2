"""The runtime of the PySpark scripts that Jobgraph compiles. These are all the names that a script may use."""

# ruff: noqa: F401

from .checks.metric_rules import (
    Avg,
    DistinctCount,
    DuplicateCount,
    DuplicatePercent,
    Freshness,
    InvalidCount,
    InvalidPercent,
    Max,
    Mean,
    Min,
    MissingCount,
    MissingPercent,
    RowCount,
    Stddev,
    Sum,
)
from .checks.quality import InvalidRows, check_rules
from .checks.quality_gate import quality_gate
from .checks.routing import check_rows, no_rows, split_rows
from .checks.row_rules import Expression, NotNull, Range, References, Regex, Unique
from .checks.table_rules import Schema, Sql
from .checks.validate_schema import FieldRule, validate_schema
from .engine.checkpoints import materialize
from .engine.empty_guard import expect_rows
from .engine.job import Job, packages_for
from .engine.literals import (
    NotCollected,
    database_text,
    database_value,
    sql_backticked,
    sql_count,
    sql_in_list,
    sql_items,
    sql_text,
    sql_value,
)
from .engine.main import main
from .engine.params import Param, guess_value
from .engine.plan import count_source
from .engine.plan_cuts import cut_plan, stop_pushdown
from .engine.run import Run
from .engine.values import column_names, is_on, path_part, plain_items, plain_text, plain_value
from .inspection.column_statistics import report_statistics
from .inspection.comparison import compare_versions
from .inspection.job_tests import ReportedTarget, given_rows, report_rows_of, report_sample_of
from .inspection.preview import keep_to_head, preview_node, report_schema, sample_source
from .inspection.quality import preview_quarantine_invalid, preview_quarantine_valid, preview_report
from .inspection.scratch_table import table_holding
from .inspection.tracing import passages
from .inspection.tracing.tracer import Tracer
from .loads.by_column import ByColumn
from .loads.by_file import ByFile
from .loads.by_offset import ByOffset
from .loads.by_version import ByVersion
from .loads.feed import Feed
from .loads.journal import open_loads, read_increment
from .loads.state_edit import StateEdit
from .notebook.cells import NotebookStep, PythonCell, SqlStatement, run_notebook
from .readers.connectors import read_connector, read_jdbc, read_kafka
from .readers.csv.reader import read_csv
from .readers.excel.reader import read_excel
from .readers.iceberg import read_iceberg
from .readers.json.reader import read_json
from .readers.missing import or_no_rows
from .readers.tables import read_delta, read_view
from .readers.txt import read_txt
from .readers.typed_files import read_files
from .readers.xml import read_xml
from .stores.catalog import attach_catalog
from .stores.warehouse import attach_warehouse, load_table, refuse_retry
from .transforms.control import branch_has_rows, checkpoint_rows, collect_values, sql_holds, stop_if_empty
from .transforms.debug import debug_rows
from .transforms.function import call_function
from .transforms.join import join_on_condition, join_on_keys
from .transforms.names import clean_names, flatten_structs
from .transforms.query import run_query
from .transforms.rows import (
    distinct_rows,
    explode_items,
    fill_each,
    fill_nulls,
    keep_latest_rows,
    partition_count,
    row_limit,
    unpivot_columns,
)
from .transforms.sample import sample_rows
from .transforms.union import union_by_name, union_by_position
from .transforms.window import WindowFunction, add_window_columns
from .version import __version__, require_version
from .writers.connectors import ConnectorTarget
from .writers.delta import DeltaTarget
from .writers.excel import ExcelTarget
from .writers.files import FileTarget
from .writers.iceberg import IcebergTarget
from .writers.jdbc import JdbcTarget
from .writers.kafka import KafkaTarget
from .writers.maintenance import maintain_tables
from .writers.single_file import SingleFileTarget
from .writers.view import ViewTarget
