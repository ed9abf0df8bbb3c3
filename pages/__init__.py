"""The pages: layout only, with no arithmetic."""

# In the order of the top bar. Each has a file and an address: its title in lower case.
EXPLORER = (
    "Overview",
    "Data",
    "Distributions",
    "Tune",
    "Compare",
    "Checks",
    "Explain",
    "Decide",
    "Export",
)
