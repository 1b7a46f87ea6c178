"""Spark and DuckDB behind the few operations that sampling and counting need.

Only quoted names and numbers enter their SQL: no value of the user's does.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import pyarrow as pa

from ._errors import InputError
from ._frames import Table, is_a

MATCHED = "covshift_matched"


class Engine(ABC):
    """A table that stays where it is."""

    title: str
    position: str
    """SQL for a number that rises along the rows."""
    text_type: str

    def __init__(self, rows: Any) -> None:
        self.rows = rows

    @cached_property
    def schema(self) -> pa.Schema:
        return type(self)(self.rows.limit(0)).collect().schema

    def where(self, condition: str) -> "Engine":
        return type(self)(self.rows.filter(condition))

    @abstractmethod
    def quote(self, name: str) -> str: ...

    @abstractmethod
    def uniform(self, column: str, seed: int) -> str:
        """SQL for a hash of a column and the seed, from 0 to 1."""

    @abstractmethod
    def milliseconds(self, column: str, kind: pa.DataType) -> str:
        """SQL for a date or time as whole milliseconds since 1970. No zone means UTC, as in the core."""

    @abstractmethod
    def select(self, *expressions: str) -> "Engine": ...

    @abstractmethod
    def aggregate(self, *expressions: str) -> tuple[Any, ...]: ...

    @abstractmethod
    def matching(self, keys: pa.Table) -> "Engine":
        """Adds the column MATCHED, which is true in the rows that have one of these distinct keys."""

    @abstractmethod
    def commonest(self, expressions: list[str], most: int) -> Iterator[tuple[int, str, int]]:
        """The place of each expression, with each of its `most` commonest texts and their rows."""

    @abstractmethod
    def collect(self) -> pa.Table: ...


class Spark(Engine):
    title = "Spark"
    position = "monotonically_increasing_id()"
    text_type = "STRING"

    def quote(self, name: str) -> str:
        return "`" + name.replace("`", "``") + "`"

    def uniform(self, column: str, seed: int) -> str:
        return f"(xxhash64({column}, {seed}) / {2.0**64!r} + 0.5)"

    def milliseconds(self, column: str, kind: pa.DataType) -> str:
        if pa.types.is_date(kind):
            return f"(CAST(unix_date({column}) AS BIGINT) * 86400000)"
        if kind.tz is None:
            return f"timestampdiff(MILLISECOND, TIMESTAMP_NTZ '1970-01-01 00:00:00', {column})"
        return f"unix_millis({column})"

    def select(self, *expressions: str) -> Engine:
        return Spark(self.rows.selectExpr(*expressions))

    def aggregate(self, *expressions: str) -> tuple[Any, ...]:
        return tuple(self.rows.selectExpr(*expressions).first())

    def matching(self, keys: pa.Table) -> Engine:
        from pyspark.sql import functions

        schema = self.rows.select(*map(self.quote, keys.column_names)).schema
        listed = self.rows.sparkSession.createDataFrame(keys.to_pylist(), schema)
        marked = functions.broadcast(listed.withColumn(MATCHED, functions.lit(True)))
        joined = self.rows.join(marked, keys.column_names, "left")
        return Spark(joined).select(*map(self.quote, self.rows.columns), MATCHED)

    def commonest(self, expressions: list[str], most: int) -> Iterator[tuple[int, str, int]]:
        # One pass for all the columns.
        cells = self.rows.selectExpr(f"posexplode(array({', '.join(expressions)})) AS (place, level)")
        counts = cells.filter("level IS NOT NULL").groupBy("place", "level").count()
        ranked = counts.selectExpr("*", "row_number() OVER (PARTITION BY place ORDER BY count DESC) AS rank")
        return iter(ranked.filter(f"rank <= {most}").drop("rank").collect())

    def collect(self) -> pa.Table:
        if hasattr(self.rows, "toArrow"):
            return self.rows.toArrow()
        # Spark 3 has no public way to Arrow, and `toPandas` would lose the times' zones.
        from pyspark.sql.pandas.types import to_arrow_schema

        if not hasattr(self.rows, "_collect_as_arrow"):
            raise InputError("A DataFrame of Spark Connect needs pyspark 4.0 or later.")
        batches = self.rows._collect_as_arrow()
        return pa.Table.from_batches(batches, None if batches else to_arrow_schema(self.rows.schema))


class DuckDB(Engine):
    title = "DuckDB"
    position = "row_number() OVER ()"
    text_type = "VARCHAR"

    def quote(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def uniform(self, column: str, seed: int) -> str:
        # DuckDB's own seeded samples repeat only on one thread.
        return f"(hash(xor(hash({column}), hash({seed}))) / {2.0**64!r})"

    def milliseconds(self, column: str, kind: pa.DataType) -> str:
        return f"epoch_ms({column})"

    def select(self, *expressions: str) -> Engine:
        return DuckDB(self.rows.project(", ".join(expressions)))

    def aggregate(self, *expressions: str) -> tuple[Any, ...]:
        return tuple(self.rows.aggregate(", ".join(expressions)).fetchall()[0])

    def matching(self, keys: pa.Table) -> Engine:
        import duckdb

        # A relation does not give its connection, so the keys go in as a list of their hashes.
        key = f"hash({', '.join(f'CAST({self.quote(name)} AS VARCHAR)' for name in keys.column_names)})"
        with duckdb.connect() as own:
            hashes = ",".join(str(each) for (each,) in own.from_arrow(keys).project(key).fetchall())
        listed = f"SELECT TRY_CAST(unnest(string_split('{hashes}', ',')) AS UBIGINT)"
        return DuckDB(self.rows.project(f"*, {key} IN ({listed}) AS {MATCHED}"))

    def commonest(self, expressions: list[str], most: int) -> Iterator[tuple[int, str, int]]:
        for place, expression in enumerate(expressions):
            cells = self.rows.project(f"{expression} AS level").filter("level IS NOT NULL")
            counts = cells.aggregate("level, count(*) AS count", "level").order("count DESC")
            yield from ((place, level, count) for level, count in counts.limit(most).fetchall())

    def collect(self) -> pa.Table:
        return self.rows.to_arrow_table()


def engine_of(data: Table) -> Engine | None:
    if any(is_a(data, module, "DataFrame") for module in ("pyspark.sql", "pyspark.sql.connect.dataframe")):
        return Spark(data)
    if is_a(data, "pyspark.pandas", "DataFrame"):
        return Spark(data.to_spark())
    return DuckDB(data) if is_a(data, "duckdb", "DuckDBPyRelation") else None
