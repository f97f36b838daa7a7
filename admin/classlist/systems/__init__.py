"""Each course system's bulk download, read as `Handin`s."""
