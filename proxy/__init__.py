"""Everything between the admin and a bot."""

import os

# Where `referee` is imported from, for a process of ours that starts with a path of its own.
IMPORT_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
