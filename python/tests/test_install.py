"""Each way to install runs the main job outside the checkout, with no other package than pyarrow."""

import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from support import CHECKOUT

pytest.importorskip("hatchling")
pytest.importorskip("pip")

NOT_SOURCE = (".git", "node_modules", "dist", "out", ".cache", ".vscode-test", "__pycache__")
OFFLINE = ("--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir")
# Under `npm test`, these variables would point the inner npm back at this checkout.
POINTING_HERE = re.compile(r"npm_(package|lifecycle|config_local)|GIT_|PYTHONPATH")

JOB = """
import importlib.util, json, sys, pyarrow.csv, covshift
assert not importlib.util.find_spec("numpy")
train, test = (pyarrow.csv.read_csv(name) for name in ("train.csv", "test.csv"))
report = covshift.analyze(train, test, threads=2)
assert report.model.predict(test)["prediction"] == report.predictions["prediction"]
assert report.check("shift") == "met" and report.evaluations.num_rows and report.to_label.num_rows
print(json.dumps([covshift.__file__, report.json["data"]["target"], len(report.html)]))
"""


def run(folder, *arguments):
    environment = {name: value for name, value in os.environ.items() if not POINTING_HERE.match(name)}
    done = subprocess.run(
        arguments, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, check=True
    )
    return done.stdout


def pip(folder, *arguments):
    run(folder, sys.executable, "-m", "pip", *arguments, *OFFLINE)


@pytest.fixture
def source(tmp_path):
    """The source as it is now, in a repository of its own: a build rewrites dist/."""
    copy = shutil.copytree(CHECKOUT, tmp_path / "source", ignore=shutil.ignore_patterns(*NOT_SOURCE))
    run(copy, "git", "init", "--quiet")
    run(copy, "git", "add", ".")
    settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"]
    run(copy, "git", *(word for each in settings for word in ("-c", each)), "commit", "-qm", "Source")
    return copy


def assert_job_runs(requirement, source, folder):
    venv.create(folder / "environment", symlinks=True)
    python = folder / "environment/bin/python"
    packages = Path(run(folder, python, "-c", "import site; print(site.getsitepackages()[0])").strip())
    pip(folder, "install", "--target", packages, requirement)
    (packages / "pyarrow").symlink_to(Path(importlib.util.find_spec("pyarrow").origin).parent)
    for name in ("train.csv", "test.csv"):
        shutil.copy(source / "media/samples/sinc" / name, folder)
    shutil.rmtree(source)

    file, target, page_length = json.loads(run(folder, python, "-c", JOB))
    assert Path(file).is_relative_to(packages)
    assert target == "y"
    assert page_length > 100_000


def test_the_wheel(source, tmp_path):
    (source / "node_modules").symlink_to((CHECKOUT / "node_modules").resolve())
    for kernel in (source / "src/kernels").glob("*.wasm"):
        kernel.touch()
    # By way of the source distribution, as `python -m build` goes. The git URL's wheel is built directly.
    run(source / "python", sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", tmp_path)
    pip(tmp_path, "wheel", *tmp_path.glob("*.tar.gz"))
    version = json.loads((CHECKOUT / "package.json").read_text())["version"]
    wheel = tmp_path / f"covshift-{version}-py3-none-any.whl"
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    assert {"covshift/py.typed", "covshift/dist/THIRD-PARTY-NOTICES.txt", "covshift/dist/LICENSE"} <= names
    assert "covshift/dist/extension.js" not in names
    assert_job_runs(wheel, source, tmp_path)


def test_a_git_url(source, tmp_path):
    assert_job_runs(f"git+{source.as_uri()}#subdirectory=python", source, tmp_path)
