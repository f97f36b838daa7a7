"""A match as frames to draw, and the page that shows them."""
