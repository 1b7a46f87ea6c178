import os
import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import pyarrow as pa

from ._core import BATCH_ROWS, Core, check_options, start_core
from ._counting import find_column
from ._engines import DuckDB, Engine, Spark
from ._errors import InputError
from ._frames import Frame, Table
from ._sides import Side

Path = str | os.PathLike[str]


class Model:
    """A fitted model: the command's model.json."""

    def __init__(self, saved: dict[str, Any]) -> None:
        self.json = saved

    def __repr__(self) -> str:
        return f"<covshift.Model of {self.json.get('target')}>"

    @classmethod
    def load(cls, path: Path) -> "Model":
        with start_core() as core:
            return cls(core.call("load", path=os.path.expanduser(path))["model"])

    def save(self, path: Path) -> None:
        """The file appears whole or not at all."""
        with start_core() as core:
            core.call("save", model=self.json, path=os.path.expanduser(path))

    def predict(self, data: Table, *, threads: int | None = None, **options: Any) -> Frame:
        """Gives `prediction`, and for classes `class` and each `p_NAME`, for each row of `data`.

        A Spark DataFrame gives itself with those columns added, computed in the executors. `options` are the
        flags of `covshift predict`, for a path.
        """
        check_options(options)
        side = Side("data", data)
        if isinstance(side.engine, Spark):
            return _predict_in_spark(self.json, side.engine)
        with start_core(threads=threads) as core:
            if isinstance(side.engine, DuckDB):
                inputs = side.engine.select(*map(side.engine.quote, _inputs(self.json, side.engine.schema)))
                blocks = _blocks(pa.RecordBatchReader.from_stream(inputs.rows))
                parts = [_predict_rows(core, self.json, block) for block in blocks]
                return side.style.frame(
                    pa.concat_tables(parts or [_predict_rows(core, self.json, inputs.schema.empty_table())])
                )
            if side.table is not None:
                return side.style.frame(_predict_rows(core, self.json, side.table), slice(None))
            return side.style.frame(_predict(core, self.json, side.path, options))


def predict(model: Model | Path | dict[str, Any], data: Table, **options: Any) -> Frame:
    """Applies a `Model`, or the model.json at a path, to new rows: see `Model.predict`."""
    if isinstance(model, dict):
        model = Model(model)
    elif isinstance(model, str | os.PathLike):
        model = Model.load(model)
    elif not isinstance(model, Model):
        raise InputError(f"model must be a covshift.Model or a path, not a {type(model).__name__}.")
    return model.predict(data, **options)


def _predict(core: Core, model: dict[str, Any], table: Any, options: dict[str, Any]) -> pa.Table:
    result = core.call("predict", model=model, table=table, options=options)
    for message in result["warnings"]:
        warnings.warn(message, stacklevel=2)
    return result["predictions"]


def _inputs(model: dict[str, Any], schema: pa.Schema) -> list[str]:
    """The columns worth sending. If one is not found, all are sent, for the core to match or refuse."""
    found = [find_column(schema, column["name"]) for column in model.get("inputs", [])]
    return [name for name in found if name] if found and all(found) else list(schema.names)


def _predict_rows(core: Core, model: dict[str, Any], table: pa.Table) -> pa.Table:
    if len(set(table.column_names)) == table.num_columns:
        table = table.select(_inputs(model, table.schema))
    if table.num_rows > 0:
        return _predict(core, model, core.put("data", table), {}).drop_columns("row")
    # The core takes no empty table, so a row of gaps stands in to give the columns.
    gaps = pa.table([pa.nulls(1, field.type) for field in table.schema], table.column_names)
    result = core.call("predict", model=model, table=core.put("data", gaps), options={})
    return result["predictions"].drop_columns("row").slice(0, 0)


def _blocks(batches: Any) -> Iterator[pa.Table]:
    """An engine's small batches, gathered so that the model is read once for many rows."""
    held: list[pa.RecordBatch] = []
    for batch in batches:
        held.append(batch)
        if sum(map(len, held)) >= BATCH_ROWS:
            yield pa.Table.from_batches(held)
            held = []
    if held:
        yield pa.Table.from_batches(held)


def _predict_partition(model: dict[str, Any], kept: list[int], batches: Any) -> Iterator[pa.RecordBatch]:
    # Spark runs one task on each core.
    with start_core(threads=1) as core:
        for block in _blocks(batches):
            own, predicted = block.select(kept), _predict_rows(core, model, block)
            names = [*own.column_names, *predicted.column_names]
            yield from pa.table([*own.columns, *predicted.columns], names).to_batches()


def _predict_in_spark(model: dict[str, Any], engine: Engine) -> Any:
    from pyspark.sql.pandas.types import from_arrow_schema
    from pyspark.sql.types import StructType

    # This also refuses a frame that lacks an input, before any job starts.
    with start_core(threads=1) as core:
        added = _predict_rows(core, model, engine.schema.empty_table()).schema
    # As with `withColumn`, a column of the same name is replaced.
    taken = {name.lower() for name in added.names}
    fields = engine.rows.schema.fields
    kept = [j for j, field in enumerate(fields) if field.name.lower() not in taken]
    schema = StructType([*(fields[j] for j in kept), *from_arrow_schema(added).fields])
    return engine.rows.mapInArrow(partial(_predict_partition, model, kept), schema)
