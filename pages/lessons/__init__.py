"""One page per lesson. pages/ui/course.py lists them in order."""
