"""A seat for a person, who plays in the browser."""
