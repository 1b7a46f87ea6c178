"""Writes tables with the libraries that users write them with, into the folder given."""

import datetime as dt
import os
import sys
from decimal import Decimal

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet
from openpyxl.chart import BarChart, Reference
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.worksheet import Worksheet

os.chdir(sys.argv[1])
ROWS = 120
random = np.random.default_rng(1)
steps = random.permutation(ROWS)


def write_arrow(table: pa.Table, path: str, codec: str | None = None, rows: int | None = None) -> None:
    with pa.ipc.new_file(path, table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as file:
        file.write_table(table, max_chunksize=rows)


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
plain.assign(small=steps % 19 / 10).to_json(
    "same/pandas.jsonl", orient="records", lines=True, date_format="iso"
)
frame.write_parquet("same/polars.parquet")
frame.write_ndjson("same/polars.jsonl")
for codec in ["uncompressed", "lz4", "zstd"]:
    frame.write_ipc(f"same/polars-{codec}.arrow", compression=codec)
    frame.write_ipc_stream(f"same/polars-{codec}.arrows", compression=codec)
    write_arrow(table, f"same/pyarrow-{codec}.arrow", None if codec == "uncompressed" else codec, 50)
with pa.ipc.new_stream("same/pyarrow.arrows", table.schema) as stream:
    stream.write_table(table, max_chunksize=50)
duckdb.sql("COPY plain TO 'same/duckdb.parquet'")
duckdb.sql("COPY plain TO 'same/duckdb.csv.gz'")

# LZ4 frames of several blocks.
long = pl.DataFrame({"x": np.arange(40_000) % 1000 / 4})
long.write_ipc("long-polars.arrow", compression="lz4")
write_arrow(long.to_arrow(), "long-pyarrow.arrow", "lz4")

types = pa.table(
    {
        "decimal": pa.array([Decimal("-12.34"), None], pa.decimal128(9, 2)),
        "half": pa.array(np.array([1.5, 2], "float16")),
        "big": pa.array([2**40, None], pa.uint64()),
        "date": pa.array([dt.date(1960, 1, 2), None]),
        "nanos": pa.array([1_500_000_000_123_000_000, None], pa.timestamp("ns", "Asia/Tokyo")),
        "clock": pa.array([dt.time(1, 0, 30), None]),
        "wait": pa.array([dt.timedelta(days=40, seconds=1.5), None], pa.duration("ms")),
        "list": pa.array([[1], None]),
        "nothing": pa.nulls(2),
    }
)
write_arrow(types, "types.arrow")
pyarrow.parquet.write_table(types, "types.parquet")

waits = pl.DataFrame({"wait": [dt.timedelta(days=32, seconds=1.5), None]})
waits.write_parquet("wait-polars.parquet")
waits.to_pandas().to_parquet("wait-pandas.parquet")
interval = duckdb.sql("SELECT unnest([INTERVAL '1 month 2 days 1.5 seconds', NULL]) AS wait")
interval.write_parquet("wait-duckdb.parquet")
write_arrow(pa.table(interval), "wait-duckdb.arrow")

times = pd.Series(pd.to_datetime(["1969-12-23 10:00", "2023-10-04 23:30", "2024-02-29 00:00"]))
periods = pd.DataFrame(
    {f: times.dt.to_period(f) for f in ["Y", "Y-JUN", "Q", "Q-MAR", "M", "W", "W-WED", "D", "h", "min"]}
)
periods.to_parquet("periods.parquet")
periods.to_feather("periods.feather")
periods.apply(lambda column: column.dt.start_time).to_csv("periods.csv", index=False)
periods[["Q", "M", "W", "D"]].to_csv("periods-as-text.csv", index=False)

# Counts since 1970, to be compared with unix.csv.
unix = pd.DataFrame({"x": plain.x, "born": pd.Timestamp("1965-01-01") + pd.to_timedelta(steps * 30, "D")})
unix["seen_at"] = plain.day
unix.to_csv("unix.csv", index=False)
for unit in ["ms", "us", "ns"]:
    unix.to_json(f"unix-{unit}.jsonl", orient="records", lines=True, date_format="epoch", date_unit=unit)

hours = pd.DataFrame(
    {"x": plain.x, "day": pd.date_range("2024-03-08", periods=ROWS, freq="h", tz="America/Denver")}
)
hours.to_parquet("zone.parquet")
hours.to_feather("zone.feather")
hours.to_csv("zone.csv", index=False)

shuffled = plain[["x", "count"]].iloc[steps]
shuffled[:80].to_parquet("index-train.parquet")
shuffled[80:].drop(columns="count").to_parquet("index-test.parquet")
ranged = plain[["x"]].set_axis(pd.RangeIndex(100, 100 + 2 * ROWS, 2, name="id"))
ranged.attrs = {"note": float("nan")}
ranged.to_parquet("range.parquet", row_group_size=50)
write_arrow(pa.Table.from_pandas(ranged), "range.arrow", rows=50)

months = pa.table({"x": steps + 0.5, "month": steps % 12 + 1})
pyarrow.dataset.write_dataset(
    months, "hive", format="parquet", partitioning=["month"], partitioning_flavor="hive"
)
pyarrow.dataset.write_dataset(months, "directories", format="parquet", partitioning=["month"])
pd.read_parquet("hive").to_csv("hive.csv", index=False)


def fill(sheet: Worksheet, rows: list[list[object]], *formats: str) -> None:
    for row in rows:
        sheet.append(row)
    for cells in sheet.iter_rows(min_row=2):
        for cell, code in zip(cells, formats, strict=False):
            cell.number_format = code


for name in ["1900", "1904", "iso"]:
    book = openpyxl.Workbook(iso_dates=name == "iso")
    if name == "1904":
        book.epoch = CALENDAR_MAC_1904
    row = [dt.datetime(2023, 6, 5, 4, 30), dt.time(1, 0, 30), 40.5, 0.12, 1.234]
    formats = ["yyyy-mm-dd h:mm", "h:mm:ss", "[h]:mm:ss", "0%"]
    fill(book.active, [["day", "at", "stay", "rate", "x"], row, [*row[:3], 0.3, 2.5]], *formats)
    book.save(f"times-{name}.xlsx")

book = openpyxl.Workbook()
fill(book.active, [["x"], [1.5], [2.5]])
book.active.sheet_state = "hidden"
fill(
    book.create_sheet("Data"),
    [["Sales"], [], ["x", "y"], [7.5, 1], [8.5, 4], [9.5, 2], ["Total", "=SUM(B4:B6)"]],
)
book["Data"].merge_cells("A1:B1")
chart = BarChart()
chart.add_data(Reference(book["Data"], 1, 4, 1, 6))
book.create_chartsheet("Chart", 0).add_chart(chart)
book.active = book["Data"]
book.save("sheets.xlsx")

book = openpyxl.Workbook()
fill(book.active, [["x", "score"], *[[i + 0.5, f"=A{i + 2}*2"] for i in range(9)]])
book.save("formulas.xlsx")
book.active["XFD1048576"] = 1
book.save("far.xlsx")
fill(book.create_sheet("Cover", 0), [["Report"], ["by us"]])
book.save("cover.xlsx")

regions = pd.MultiIndex.from_product([["north", "south"], list("abcd")], names=["region", "shop"])
levels = pd.MultiIndex.from_product([["area", "price"], ["mean", "max"]])
pd.DataFrame(random.normal(size=(8, 4)), regions, levels).to_excel("merged.xlsx")
