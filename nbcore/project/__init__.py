"""Every choice made about one data set: as a value, a link and a file."""
