"""The benchmark's rows: ten columns in four partitions, the same on every machine, about 2% of them defective."""

from pyspark.sql import DataFrame, SparkSession


def orders(spark: SparkSession, rows: int) -> DataFrame:
    def draw(seed: int, choices: int) -> str:
        return f"pmod(xxhash64(id, {seed}), {choices})"

    def defect(kind: int) -> str:
        return f"{draw(0, 250)} = {kind}"  # Five kinds, 0.4% each.

    return spark.range(0, rows, 1, 4).selectExpr(
        "if(id % 10000 = 1, id - 1, id) AS id",
        f"if({defect(0)}, NULL, {draw(1, 200000)}) AS customer_id",
        f"concat('user', {draw(2, 500000)}, if({defect(1)}, '.', '@'), 'mail', {draw(3, 50)}, '.com') AS email",
        f"cast(if({defect(2)}, 200, 18 + {draw(4, 70)}) AS int) AS age",
        f"if({defect(3)}, NULL, array('BR','US','DE','JP','IN','FR')[cast({draw(5, 6)} AS int)]) AS country",
        f"if({defect(4)}, -1, {draw(6, 100000)} / 100) AS amount",
        f"cast(1 + {draw(7, 20)} AS int) AS quantity",
        f"if({draw(8, 10)} = 0, 'cancelled', array('new','paid','shipped')[cast({draw(9, 3)} AS int)]) AS status",
        f"concat('SKU-', lpad({draw(10, 20000)}, 6, '0')) AS sku",
        f"timestamp_seconds(1700000000 + {draw(11, 31536000)}) AS created_at",
    )
