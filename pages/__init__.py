"""The pages: layout only, with no arithmetic."""
