"""The arithmetic and the pictures of the lessons. Every probability comes from the model core."""
