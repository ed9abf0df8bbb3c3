"""The pages: layout only, with no arithmetic."""

# Each has a file and an address: its title in lower case.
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
    "Story",
)
IN_A_MENU = ("Checks", "Explain", "Decide", "Export")  # the top bar has room for the rest
