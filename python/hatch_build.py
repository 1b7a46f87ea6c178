"""Builds the TypeScript core, and puts what the client runs into the package."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The bundles of the extension, the command and the npm library.
OTHER_SHELLS = {"extension", "analysis-worker", "lab-worker", "panel", "lab", "cli", "index"}


class CoreHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        source = Path(self.root)
        # A source distribution already holds the core.
        if (source / "src/covshift/dist").is_dir():
            return
        node = shutil.which("node")
        if node is None:
            raise RuntimeError("Building covshift needs Node.js 20.19 or later, and npm, on PATH.")
        checkout = source.parent
        for script in (["scripts/ensure-dependencies.mjs"], ["scripts/build.mjs", "--no-types"]):
            subprocess.run([node, *script], cwd=checkout, check=True)
        if version == "editable":
            return
        folder = "covshift/dist" if self.target_name == "wheel" else "src/covshift/dist"
        for file in [*(checkout / "dist").iterdir(), checkout / "LICENSE"]:
            if file.is_file() and file.stem not in OTHER_SHELLS:
                build_data["force_include"][str(file)] = f"{folder}/{file.name}"
