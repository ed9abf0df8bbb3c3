"""Run the benchmarks named on the command line, or all of them."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests" / "browser"))  # for its driver

if __name__ == "__main__":  # the reading benchmark starts processes that import this file
    names = sys.argv[1:] or ["core", "reading", "browser", "dragging", "load", "limits"]
    if len(names) == 1:
        print(f"== {names[0]}", flush=True)
        import_module(f"benchmarks.{names[0]}").main()
    else:
        for name in names:  # a process each, or one's peak memory would hide the next one's
            subprocess.run([sys.executable, "-m", "benchmarks", name], check=True)
