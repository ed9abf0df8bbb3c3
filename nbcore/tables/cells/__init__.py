"""Stage 3: cells -> a Reading, and a Reading with cells -> values."""
