"""P(value | class), one file per family. Each counts first and smooths later."""
