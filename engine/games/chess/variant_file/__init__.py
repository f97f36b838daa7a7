"""Reading a variant file: `document` opens it, `options` fills it in, `compiler` reads it."""

# What every notation for moves shares.
MAX_LEAP = 25
MAX_LEGS = 8


class NotationError(Exception):
    """Bad Betza or Parlett. The reader of the file adds the key and the line."""

    def __init__(self, text: str, index: int, problem: str) -> None:
        found = f"{text[index]!r} (character {index + 1})" if index < len(text) else "the end"
        super().__init__(f"at {found}: {problem}")
