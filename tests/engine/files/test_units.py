import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.engine.files.errors import InputError
from referee.engine.files.units import TimeControl, parse_duration, parse_size


@pytest.mark.parametrize(
    ("text", "seconds", "increment"),
    [
        ("5s", 5, None),
        ("100MS", 0.1, None),
        (" 2 min ", 120, None),
        ("60s+1s", 60, 1),
        ("3+0", 3, 0),
    ],
)
def test_time_controls(text, seconds, increment):
    assert TimeControl.parse(text) == (seconds, increment)


@given(st.integers(1, 10**8), st.none() | st.integers(0, 10**6))
def test_a_time_control_reads_back_as_written(base, increment):
    control = TimeControl(base / 1000, None if increment is None else increment / 1000)
    assert TimeControl.parse(str(control)) == control


@pytest.mark.parametrize("text", ["", "fast", "0s", "-1s", "nan", "1e9", "5s+", "1+2+3", "9" * 999])
def test_bad_times_are_refused(text):
    for parse in (TimeControl.parse, parse_duration):
        with pytest.raises(InputError):
            parse(text)


def test_sizes():
    assert [parse_size(text) for text in ("512M", "512 MiB", "0.5gb")] == [512 * 2**20] * 3
    for text in ("512", "0M", "lots", "-1G"):
        with pytest.raises(InputError, match="size"):
            parse_size(text)
