"""Runs a Python script, and then prints its peak resident memory in MiB on standard error."""

import json
import resource
import runpy
import sys

sys.argv = sys.argv[1:]
runpy.run_path(sys.argv[0], run_name="__main__")
unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
print(json.dumps({"peakMiB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit}), file=sys.stderr)
