"""Run the benchmarks named on the command line, or all of them."""

import sys
from importlib import import_module
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests" / "browser"))  # for its driver

if __name__ == "__main__":  # the reading benchmark starts processes that import this file
    for name in sys.argv[1:] or ["core", "reading", "browser", "load"]:
        print(f"== {name}", flush=True)
        import_module(f"benchmarks.{name}").main()
