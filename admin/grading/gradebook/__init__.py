"""The grades of a class: its marks, after overrides and lateness."""
