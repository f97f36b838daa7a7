import json

import pytest
from lxml import html

from bench.similarity import KITS, own_functions, write_bot, write_class
from referee.admin.grading.similarity import code
from tests.admin.grading.classroom import (
    STARTS,
    grade,
    shell_bot,
    totals,
    write,
    write_rubric,
    zip_of,
)
from tests.pages import MARKUP
from tests.support import referee, referee_json


def functions(author, names=None, count=4):
    return own_functions("python", author, author if names is None else names, count)


def shares(folder, *flags):
    pairs = referee_json("similar", "class", *flags, cwd=folder)["pairs"]
    return {"+".join(pair["names"]): pair["share"] for pair in pairs}


def test_a_renamed_and_reordered_copy_ranks_above_every_honest_pair(tmp_path):
    copies = write_class(tmp_path / "class", 16, 4)
    kit = (KITS / "python/squadron/bot.py").read_text()
    # They changed nothing, or made the same small change.
    tweaked = kit + "\ndef best(moves):\n    return max(moves, key=lambda move: len(move))\n"
    write(tmp_path / "class", {"kit1.py": kit, "kit2.py": kit, "t1.py": tweaked, "t2.py": tweaked})
    pairs = referee_json("similar", "class", cwd=tmp_path)["pairs"]
    top, honest = pairs[: len(copies)], pairs[len(copies) :]
    assert all(set(pair["names"]) in copies and pair["share"] > 0.9 for pair in top)
    assert 0 < max(pair["share"] for pair in honest) < 0.33
    assert not any("kit1" in pair["names"] for pair in pairs)


@pytest.mark.parametrize(
    ("suffix", "start"), [("js", """q = /"/; r = '"'; s = `"`;"""), ("go", 'var q = `"`')]
)
def test_an_odd_quote_hides_no_copy(tmp_path, suffix, start):
    for name in (1, 2):
        source = "\n".join([start, *own_functions("javascript", 1, name, 4)])
        write(tmp_path / "class", {f"s{name}/bot.{suffix}": source})
    assert shares(tmp_path)["s1+s2"] > 0.9


def test_a_notebook_is_compared_by_its_code(tmp_path):
    cells = [{"cell_type": "code", "source": text} for text in functions(1, 2)]
    files = {"a/bot.ipynb": json.dumps({"cells": cells}), "b/bot.py": "\n".join(functions(1))}
    write(tmp_path / "class", files | {"c/bot.ipynb": "damaged"})
    assert shares(tmp_path) == {"a+b": pytest.approx(1, abs=0.1)}


def test_starter_code_and_what_most_of_the_class_shares_are_taken_out(tmp_path):
    given = functions(100, count=12)
    write(tmp_path, {"starter.zip": zip_of({"hw/search.py": "\n".join(given)})})
    for author in (1, 2):
        write_bot(tmp_path / f"class/s{author}", "python", [*given, *functions(author)])
    assert shares(tmp_path)["s1+s2"] > 0.6
    assert shares(tmp_path, "--starter", "starter.zip").get("s1+s2", 0) < 0.2
    write_bot(tmp_path / "class/s3", "python", [*given, *functions(3)])
    assert max(shares(tmp_path).values(), default=0) < 0.2
    assert (
        "no such file"
        in referee("similar", "class", "--starter", "x", status=2, cwd=tmp_path).stderr
    )


def test_the_page_puts_each_passage_beside_its_match_and_keeps_text_as_text(tmp_path):
    one, other = functions(1), functions(1, names=2)
    one[0] = one[0].replace(":\n", f":  # {MARKUP}\n", 1)
    files = {
        "<b>a/bot.py": "\n\n\nclass LongName:\n    pass\n" + "\n".join(one),
        "b/x.py": other[2] + other[3],
        "b/y.py": other[1].replace("\n", "\r\n") + other[0],
        "broken.zip": "PK",
    }
    write(tmp_path / "class", files)
    done = referee("similar", "class", "--out", "pages", cwd=tmp_path)
    assert "broken: not compared" in done.stderr and "<b>a" in done.stdout
    page = html.parse(tmp_path / "pages/similar.html")
    assert not page.xpath("//img | //script | //h2//b") and MARKUP in page.getroot().text_content()
    passages = [
        [pre.xpath("span[@class='shared']/text()") for pre in sides.xpath(".//pre")]
        for sides in page.xpath("//div[@class='sides']")
    ]
    (first,) = (passage for passage in passages if MARKUP in passage[0][0])
    assert first[0][:-1] == one[0].splitlines()[: len(first[0]) - 1]
    assert first[1][: len(first[1]) - 1] == other[0].splitlines()[: len(first[1]) - 1]
    assert len(first[0]) >= len(one[0].splitlines())
    assert page.xpath("//span[contains(., 'onerror')]/@data-line") == ["6"]


def test_teammates_are_not_compared_with_each_other(tmp_path):
    for name in "abc":
        write_bot(tmp_path / "class" / name, "python", functions(1 + (name == "c")))
    write(tmp_path, {"roster.csv": "name,team\na,Reds\nb,Reds\nc,\n"})
    assert shares(tmp_path)["a+b"] == 1
    assert shares(tmp_path, "--roster", "roster.csv").keys() <= {"Reds+c"}


def test_a_file_that_stalls_the_lexer_is_skipped(tmp_path, monkeypatch):
    monkeypatch.setattr(code, "_FILE_SECONDS", 0.2)
    write(tmp_path, {"Slow.java": "a " * 90_000, "Big.java": "x" * 300_000, "Bot.java": "int a;"})
    read = code.read_code(code.source_files(tmp_path))
    assert (read.skipped, len(read.files)) == (["Big.java", "Slow.java"], 1)


@pytest.mark.parametrize("starter", [None, "starter"])
def test_grade_tells_the_staff_and_no_student(tmp_path, starter):
    source = "\n".join(functions(1))
    for name in ("alpha", "omega"):
        write(tmp_path / "class" / name, {"run.sh": shell_bot(name), "lib/search.py": source})
    write(tmp_path, {"starter/search.py": source})
    write_rubric(tmp_path, STARTS, **({"starter": starter} if starter else {}))
    words = "grade", "rubric.yml", "class", "--out", "out", "-j1"
    book = referee_json(*words, cwd=tmp_path)
    assert [each["total"] for each in book["grades"]] == [5, 5]
    assert [pair["names"] for pair in book["similar"]] == ([] if starter else [["alpha", "omega"]])
    assert ("alpha and omega" in referee(*words, cwd=tmp_path).stdout) != bool(starter)
    assert (tmp_path / "out/similar.html").exists()
    own = (path for path in (tmp_path / "out/feedback/alpha").rglob("*") if path.is_file())
    assert not any(b"omega" in path.read_bytes() for path in own)


def test_a_regrade_compares_again_only_after_a_change(tmp_path, monkeypatch):
    source = "\n".join(functions(1))
    for name in "ab":
        write(tmp_path / "class" / name, {"run.sh": shell_bot(name), "search.py": source})
    write_rubric(tmp_path, STARTS)
    first, page = grade(tmp_path).similarity, (tmp_path / "out/similar.html").read_text()
    monkeypatch.setitem(code._LEXERS, ".sh", "no-such-lexer")
    assert grade(tmp_path).similarity == first and first.leads()
    assert (tmp_path / "out/similar.html").read_text() == page
    assert grade(write(tmp_path, {"class/b/search.py": ""})).similarity.failure


def test_grades_are_written_although_the_comparison_fails(tmp_path, monkeypatch):
    monkeypatch.setitem(code._LEXERS, ".sh", "no-such-lexer")
    write(tmp_path / "class", {f"{name}/run.sh": shell_bot(name) for name in "ab"})
    write_rubric(tmp_path, STARTS)
    book = grade(tmp_path)
    assert totals(book) == {"a": 5, "b": 5} and "could not be compared" in book.notices[-1]
