"""Matches, test cases, contests, grading and reports. Internal."""
