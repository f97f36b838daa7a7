"""What `grade --dry-run` tells before a class is graded."""
