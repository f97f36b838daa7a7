"""A bot under a debugger: at the terminal, in the student's own files, unconfined and untimed."""
