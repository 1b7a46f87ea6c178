"""Splits each large regression table of the field suite at random, and scores default LightGBM on it.

Usage: large-tables.py SHARED_DIR OUT_DIR SEED. Prints one line of JSON for each table.
"""

import json
import sys
from pathlib import Path

import pandas as pd

shared, out, seed = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
sys.dont_write_bytecode = True
sys.path.insert(0, str(shared / "suite" / "field"))
import peers  # noqa: E402

TRAINING_ROWS, FEWEST_TEST_ROWS, MOST_TEST_ROWS = 15_000, 2000, 10_000

for name, about in json.loads((shared / "suite" / "field" / "tables.json").read_text()).items():
    if about["task"] != "regression":
        continue
    target = about["target"]
    path = shared / "data" / "field" / about.get("file", f"{name}.csv")
    table = pd.read_csv(path, sep=about.get("separator", ","), na_values=about.get("missing", []))
    table = table.drop(columns=[*about.get("drop", []), *about.get("context", {}).values()])
    table = table.dropna(subset=target).sample(frac=1, random_state=seed)
    train, test = table[:TRAINING_ROWS], table[TRAINING_ROWS : TRAINING_ROWS + MOST_TEST_ROWS]
    if len(test) < FEWEST_TEST_ROWS:
        continue
    folder = out / name
    folder.mkdir()
    train.to_csv(folder / "train.csv", index=False)
    test.drop(columns=target).to_csv(folder / "test.csv", index=False)
    test[[target]].to_csv(folder / "truth.csv", index=False)
    x, x_test = peers.encode(train.drop(columns=target), test.drop(columns=target))
    errors = peers.regressor("boosted").fit(x, train[target]).predict(x_test) - test[target]
    print(json.dumps({"name": name, "target": target, "peer": (errors**2).mean()}))
