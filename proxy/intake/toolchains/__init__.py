"""The languages, their compilers and interpreters, and what the instructor adds to them."""
