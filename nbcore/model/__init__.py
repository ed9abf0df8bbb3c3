"""Terms chosen by a variant, counted on rows, smoothed into a model that gives probabilities."""
