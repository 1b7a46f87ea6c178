"""Measures `covshift.analyze` on real Spark, with `local[2]`, as the tables grow. Linux only.

Usage: spark.py [SMALL_ROWS LARGE_ROWS], after `npm run build`. Needs pyspark, pandas and pyarrow.
"""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pyspark.sql import SparkSession
from pyspark.sql.functions import when

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python/src"))

NUMBERS, CATEGORIES, LEVELS, NEW_LEVEL_ROWS = 8, 4, 30, 100
MOST_MEMORY_GROWTH = 1.3


def start_spark() -> SparkSession:
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    spark = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    spark.sparkContext.setLogLevel("ERROR")
    return spark


def write_tables(rows: int) -> None:
    """The test rows have one shifted number, and a new level in 100 rows spread through them."""
    spark = start_spark()
    step = rows // NEW_LEVEL_ROWS
    for side, seed in (("train", 0), ("test", 100)):
        numbers = [f"randn({seed + j}) AS x{j}" for j in range(NUMBERS)]
        levels = [f"concat('v', floor({LEVELS} * rand({seed + 50 + j}))) AS c{j}" for j in range(CATEGORIES)]
        table = spark.range(rows, numPartitions=max(2, rows // 500_000)).selectExpr("id", *numbers, *levels)
        if side == "train":
            table = table.selectExpr("*", "x0 + x1 * x2 + IF(c1 = 'v3', 2, 0) + randn(99) AS y")
        else:
            is_new = (table.id % step == 0) & (table.id < step * NEW_LEVEL_ROWS)
            table = table.withColumns({"x0": table.x0 + 0.3, "c0": when(is_new, "new").otherwise(table.c0)})
        table.drop("id").write.parquet(side)


def measure() -> dict[str, float]:
    import covshift

    spark = start_spark()
    train, test = spark.read.parquet("train"), spark.read.parquet("test")
    steps: dict[str, float] = {}
    start = time.perf_counter()
    report = covshift.analyze(
        train, test, progress=lambda label, _: steps.update({label: time.perf_counter()})
    )
    end = time.perf_counter()
    in_core = min(at for label, at in steps.items() if at > steps["Counting test in Spark"])
    # In local mode the executors live in the driver's JVM, so its figure includes theirs.
    jvm = Path(f"/proc/{spark.sparkContext._gateway.proc.pid}/status").read_text()
    said = [re.match(r'(\d+) of all .* "new"', finding["message"]) for finding in report.json["findings"]]
    return {
        "seconds": end - start,
        "of which in the core": end - in_core,
        "Python MiB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        "Node MiB": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024,
        "JVM MiB": int(jvm.split("VmHWM:")[1].split()[0]) / 1024,
        "rows of the new level": next((int(match[1]) for match in said if match), 0),
    }


def measure_apart(rows: int) -> dict[str, float]:
    """Each step has a process of its own, so that no peak is another's."""
    with tempfile.TemporaryDirectory(prefix="covshift-bench-") as folder:
        itself = [sys.executable, Path(__file__).resolve()]
        subprocess.run([*itself, "write", str(rows)], cwd=folder, check=True)
        done = subprocess.run([*itself, "measure"], cwd=folder, check=True, stdout=subprocess.PIPE)
    figures: dict[str, float] = json.loads(done.stdout.splitlines()[-1])
    return {**figures, "driver MiB": sum(value for name, value in figures.items() if name.endswith("MiB"))}


def main(sizes: list[int]) -> int:
    small, large = map(measure_apart, sizes)
    print(f"{'rows a side':24}{sizes[0]:>14,}{sizes[1]:>14,}")
    for name in small:
        print(f"{name:24}{small[name]:>14,.1f}{large[name]:>14,.1f}")
    memory, seconds = (large[name] / small[name] for name in ("driver MiB", "seconds"))
    counts = [figures["rows of the new level"] for figures in (small, large)]
    targets = {
        f"the driver's memory grows {memory:.2f} times, under {MOST_MEMORY_GROWTH}": memory
        < MOST_MEMORY_GROWTH,
        f"the time grows {seconds:.2f} times, at most as the rows do": seconds <= sizes[1] / sizes[0],
        f"the new level is reported in {NEW_LEVEL_ROWS} rows": counts == [NEW_LEVEL_ROWS] * 2,
    }
    for target, is_met in targets.items():
        print("met   " if is_met else "MISSED", target)
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["write", rows]:
            write_tables(int(rows))
        case ["measure"]:
            print(json.dumps(measure()))
        case given:
            sys.exit(main([int(rows) for rows in given or ("2000000", "20000000")]))
