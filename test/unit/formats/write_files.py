"""Writes tables with the libraries that users write them with, into the folder given."""

import datetime as dt
import os
import sys
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet

os.chdir(sys.argv[1])
ROWS = 120
random = np.random.default_rng(1)
steps = random.permutation(ROWS)

# One table in every format, to be compared with plain.csv.
plain = pd.DataFrame(
    {
        "x": np.where(steps % 11 == 0, np.nan, random.normal(size=ROWS).round(4)),
        "small": (steps % 19 / 10).astype("float32"),
        "count": steps % 7 - 3,
        "city": random.choice(["Zürich", "Oslo", "a name of over twelve bytes"], ROWS),
        "kind": pd.Categorical(random.choice(["a", "b"], ROWS)),
        "open": steps % 3 == 0,
        "day": pd.Timestamp("2021-01-01") + pd.to_timedelta(steps * 86_411, unit="s"),
    }
)
plain.to_csv("plain.csv", index=False)
os.mkdir("same")
table = pa.Table.from_pandas(plain)
frame = pl.from_arrow(table)
plain.to_parquet("same/pandas.parquet", row_group_size=50)
plain.to_feather("same/pandas.feather", chunksize=50)
plain.assign(small=steps % 19 / 10).to_excel("same/pandas.xlsx", index=False, startrow=2, startcol=1)
plain.assign(small=steps % 19 / 10).to_json("same/pandas.jsonl", orient="records", lines=True, date_format="iso")
frame.write_parquet("same/polars.parquet")
frame.write_ndjson("same/polars.jsonl")
for codec in ["uncompressed", "lz4", "zstd"]:
    frame.write_ipc(f"same/polars-{codec}.arrow", compression=codec)
    frame.write_ipc_stream(f"same/polars-{codec}.arrows", compression=codec)
    pyarrow.feather.write_feather(table, f"same/pyarrow-{codec}.arrow", compression=codec, chunksize=50)
with pa.ipc.new_stream("same/pyarrow.arrows", table.schema) as stream:
    stream.write_table(table, max_chunksize=50)
duckdb.sql("COPY plain TO 'same/duckdb.parquet'")
duckdb.sql("COPY plain TO 'same/duckdb.csv.gz'")

# LZ4 frames of several blocks.
long = pl.DataFrame({"x": np.arange(40_000) % 1000 / 4})
long.write_ipc("long-polars.arrow", compression="lz4")
pyarrow.feather.write_feather(long.to_arrow(), "long-pyarrow.arrow", compression="lz4")

types = pa.table(
    {
        "decimal": pa.array([Decimal("-12.34"), None], pa.decimal128(9, 2)),
        "half": pa.array(np.array([1.5, 2], "float16")),
        "big": pa.array([2**40, None], pa.uint64()),
        "date": pa.array([dt.date(1960, 1, 2), None]),
        "nanos": pa.array([1_500_000_000_123_000_000, None], pa.timestamp("ns", "Asia/Tokyo")),
        "clock": pa.array([dt.time(1, 0, 30), None]),
        "list": pa.array([[1], None]),
        "nothing": pa.nulls(2),
    }
)
pyarrow.feather.write_feather(types, "types.arrow")
pyarrow.parquet.write_table(types, "types.parquet")
