"""Where the data strains the model, and what mends it."""
