import pytest
from pyspark.sql.types import LongType, StringType, StructField, StructType

from jobgraph_runtime.transforms.join import compares_like_columns

NUMBERS = [StructField(name, LongType()) for name in ("id", "Customer", "either")]
COLUMNS = [*NUMBERS, StructField("code", StringType()), StructField("either", StringType())]


@pytest.mark.parametrize("condition", ["id = customer", "l.id<=>r.ID AND\n r.Customer <> id "])
def test_columns_of_one_type_need_no_guard(condition: str) -> None:
    assert compares_like_columns(condition, COLUMNS)


@pytest.mark.parametrize(
    "condition",
    ["id = code", "id = id AND code = id", "l.either = r.either", "a = b", "id = '7'", "id = id OR code = id", ""],
)
def test_any_other_condition_is_left_to_spark(condition: str) -> None:
    assert not compares_like_columns(condition, COLUMNS)


def test_a_struct_may_have_the_name_of_a_side() -> None:
    side = StructField("l", StructType([StructField("id", StringType())]))
    assert not compares_like_columns("l.id = customer", [*NUMBERS, side])
