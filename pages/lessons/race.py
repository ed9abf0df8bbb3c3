"""Naive Bayes against other models, and when to choose it."""

from pages.ui import course

course.begin("Choose Naive Bayes when rows are few, time is short or every step must be explained.")
