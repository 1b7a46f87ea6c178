import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd

PACKAGE = Path(__file__).resolve().parents[1]
CHECKOUT = PACKAGE.parent


def homes(rows, seed, shift=0.0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "home_id": np.arange(rows) + 100_000 * seed,
            "area": random.normal(80 + 10 * shift, 15, rows),
            "rooms": random.integers(1, 6, rows),
            "district": random.choice(["north", "south", "centre"], rows),
        }
    )
    return frame.assign(price=2 * frame.area + 30 * (frame.district == "centre") + random.normal(0, 8, rows))


def customers(rows, seed, shift=0.0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"calls": random.normal(shift, 1, rows), "plan": random.choice(["a", "b"], rows)})
    chance = 1 / (1 + np.exp(1 - 2 * frame.calls))
    return frame.assign(p=chance, churn=random.random(rows) < chance)


def command(*args):
    """Runs `covshift`, and gives its standard output."""
    arguments = ["node", CHECKOUT / "dist/cli.js", *args]
    return subprocess.run(arguments, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def command_report(*args):
    return json.loads(command(*args, "--json", "--quiet"))


def read_export(source):
    return pd.read_csv(source, float_precision="round_trip")


def lead(report):
    """The evaluation that the verdict leads with."""
    return next(each for each in report.json["evaluations"] if report.json["lead"].items() <= each.items())


def warnings_on(report, column):
    findings = report.json["findings"]
    return [
        each["message"] for each in findings if each.get("column") == column and each["severity"] == "warning"
    ]
