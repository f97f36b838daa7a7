"""Keeps a bot's process from one match for the next. docs/reuse.md says when."""
