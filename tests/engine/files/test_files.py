import json

import pytest

from referee.engine.files.errors import InputError
from referee.engine.files.text import Source, decode_source, read_source
from referee.engine.files.yaml_file import load_yaml


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, newline):
    data = f"name: Zoë{newline}b{newline}".encode(encoding)
    assert decode_source("f", data).text == "name: Zoë\nb\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_empty_file_is_empty_and_draws_no_warning(encoding, caplog):
    assert (decode_source("f", "".encode(encoding)).text, caplog.text) == ("", "")


def test_a_file_past_the_limit_is_refused(tmp_path):
    (tmp_path / "big").write_bytes(b"a" * 2049)
    with pytest.raises(InputError, match="limit of 2 KiB"):
        read_source(tmp_path / "big", 2048)


def test_yaml_keeps_names_and_times_as_typed():
    file = load_yaml(Source("f", "no: 007\nat: 1:30\nday: 2026-01-02\nn: [1, 2.5, yes, '3']"))
    assert file.data == {"no": "007", "at": "1:30", "day": "2026-01-02", "n": [1, 2.5, True, "3"]}
    assert file.line(("n", 2, "absent")) == 4


def test_yaml_pasted_from_a_web_page_reads_like_typed():
    assert load_yaml(Source("f", "a:\n\xa0\xa0-\xa0b:\xa0c\xa0d")).data == {"a": [{"b": "c\xa0d"}]}


def test_yaml_written_as_json_keeps_its_emoji():
    data = {"🐝": ["a🐝"]}
    assert load_yaml(Source("f", json.dumps(data))).data == data


BOMB = f"a0: &a0 [{'x' * 100}]\n"
BOMB += "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("a: 1\na: 2", "f:2: error: the key 'a' is repeated"),
        ("a:\n\tb: 1", "f:2: error: broken YAML: indent with spaces"),
        ("a: 1\nb: [1,\n", "f:2: error: broken YAML"),
        ("a: \x07", "f:1: error: broken YAML"),
        ('a: 1\nb: "\\ud83d"', "f:2: error: broken YAML: an escape is half a character"),
        ("a: &x [*x]", "nested more than"),
        ("[" * 5000, "nested more than"),
        (BOMB, "once its aliases are expanded"),
    ],
)
def test_bad_yaml_is_located(text, says):
    with pytest.raises(InputError) as caught:
        load_yaml(Source("f", text))
    assert says in str(caught.value)


def test_a_byte_that_windows_1252_lacks_costs_no_other_accent():
    assert decode_source("f", "José Díaz\nKošťál".encode("cp1250")).text.startswith("José Díaz\nKo")
