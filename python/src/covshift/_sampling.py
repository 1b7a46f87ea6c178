"""A seeded sample, drawn by the engine."""

import math
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from ._engines import MATCHED, Engine

POSITION, DRAW = "covshift_position", "covshift_draw"
DEFAULT_ROWS, DEFAULT_CELLS = 200_000, 20_000_000
# As in the core's own samples: labelled rows are seldom typical, so beyond this share none is favoured.
MOST_LABELLED = 0.5


@dataclass(frozen=True)
class Sample:
    table: pa.Table
    of: int
    """The rows of the whole table."""
    labelled: int
    """The rows that were kept for their labels."""


def default_size(engine: Engine) -> int:
    return min(DEFAULT_ROWS, DEFAULT_CELLS // max(1, len(engine.schema)))


def _has_label(engine: Engine, target: str) -> str:
    column = engine.quote(target)
    if pa.types.is_floating(engine.schema.field(target).type):
        return f"({column} IS NOT NULL AND NOT isnan({column}))"
    return f"trim(CAST({column} AS {engine.text_type})) <> ''"


def draw_sample(
    engine: Engine, size: int, seed: int, target: str | None = None, keys: pa.Table | None = None
) -> Sample:
    """At most `size` rows, in their order. Those that have a `target`, or one of the `keys`, come first."""
    rows = engine.select("*", f"{engine.position} AS {POSITION}")
    signs = [] if target is None else [_has_label(engine, target)]
    if keys is not None:
        rows = rows.matching(keys)
        signs.append(MATCHED)
    is_kept = " OR ".join(signs) or "false"
    # With no sign to look for, Parquet's footers give the count.
    total, labelled = (rows if signs else engine).aggregate(
        "count(*)", f"count(CASE WHEN {is_kept} THEN 1 END)"
    )
    if labelled > MOST_LABELLED * size:
        is_kept, labelled = "false", 0

    # Six standard deviations more are drawn than wanted, and those with the smallest draws stay.
    wanted = size - labelled
    share = (wanted + 6 * math.sqrt(wanted) + 20) / max(1, total - labelled)
    draw = f"CASE WHEN {is_kept} THEN -1 ELSE {engine.uniform(POSITION, seed)} END AS {DRAW}"
    columns = map(engine.quote, engine.schema.names)
    drawn = rows.select(*columns, POSITION, draw).where(f"{DRAW} < {share:.17e}").collect()
    chosen = drawn.take(pc.sort_indices(drawn[DRAW])[:size]).sort_by(POSITION)
    return Sample(chosen.drop_columns([POSITION, DRAW]), total, labelled)
