"""A ladder's site: the pages for students, for staff and for the lecture hall."""
