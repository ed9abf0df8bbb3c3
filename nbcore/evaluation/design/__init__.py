"""What a table says about how to test on it: its groups, dates, weights and copies."""
