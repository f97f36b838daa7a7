"""Changes to a file's text, and to its bytes."""

import pytest

from referee.admin.web.editor.changes import Remove, SetMission, SetRule, Swap
from referee.admin.web.editor.review import review
from referee.admin.web.editor.rules import Command, Rule
from referee.admin.web.editor.saving import ChangedOnDisk, load, save
from referee.engine.files.errors import InputError
from tests.support import ROOT

EXAMPLES = sorted((ROOT / "examples").rglob("*.scm"))
DRAW = Rule([], [Command("action-draw")])
TEXT = ';; Café “x”\n(define  a\t1)  ; kept\n\n(action-victory)\n(add-message "é"'


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_every_example_opens_without_errors_and_saves_unchanged(example, tmp_path):
    (path := tmp_path / example.name).write_bytes(example.read_bytes())
    stored = load(path)
    shown = review(stored.text, None)
    assert not any(block["error"] for block in shown["blocks"])
    assert any(block["readings"] for block in shown["blocks"])
    edited, _ = save(path, SetRule("rule", DRAW).apply(shown["text"]), stored.version)
    assert path.read_bytes() == example.read_bytes() + b"\n(action-draw)\n"
    save(path, Remove("remove", len(shown["blocks"])).apply(edited.text), edited.version)
    assert path.read_bytes() == example.read_bytes()


@pytest.mark.parametrize(
    "as_saved",
    [
        lambda text: text.encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("cp1252") + b"\x1a",
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "\r\n", 2).encode() + b"\r",
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: f"\ufeff{text}".encode("utf-16-be"),
        lambda text: text.encode("utf-16-le"),
        lambda text: text.encode("utf-32"),
        lambda text: b"; \x81\n" + text.encode("cp1252"),
    ],
    ids=range(10),
)
def test_a_change_leaves_every_other_byte(as_saved, tmp_path):
    (path := tmp_path / "m.scm").write_bytes(as_saved(TEXT))
    stored = load(path)
    assert save(path, stored.text, stored.version) == (stored, False)
    assert not save(path, SetRule("rule", DRAW, 1).apply(stored.text), stored.version)[1]
    assert path.read_bytes() == as_saved(TEXT.replace("victory", "draw"))


def test_text_that_the_encoding_lacks_makes_the_file_utf_8(tmp_path):
    (path := tmp_path / "m.scm").write_bytes(b"; caf\xe9\r\n")
    assert save(path, "; café\n; 塔\n", load(path).version)[1]
    assert path.read_bytes() == "; café\r\n; 塔\r\n".encode()


def test_saving_replaces_the_file_behind_a_link_and_keeps_its_mode(tmp_path):
    (real := tmp_path / "real.scm").write_text("; old")
    real.chmod(0o660)
    (link := tmp_path / "link.scm").symlink_to(real)
    with real.open() as reader:
        save(link, "; new", load(link).version)
        assert reader.read() == "; old"
    assert link.is_symlink() and (real.read_text(), real.stat().st_mode & 0o777) == ("; new", 0o660)


@pytest.mark.parametrize("existed", [True, False])
def test_a_file_that_changed_or_appeared_is_not_overwritten(existed, tmp_path):
    path = tmp_path / "m.scm"
    if existed:
        path.write_text("; first")
    version = load(path).version
    path.write_text("; theirs")
    with pytest.raises(ChangedOnDisk):
        save(path, "; mine", version)
    assert path.read_text() == "; theirs"


def test_a_text_that_would_not_open_again_is_not_saved(tmp_path):
    with pytest.raises(InputError, match="256 KiB"):
        save(tmp_path / "m.scm", ";" + "é" * 200_000, "")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("change", "before", "after"),
    [
        (SetRule("rule", DRAW), "; end", "; end\n\n(action-draw)\n"),
        (SetRule("rule", DRAW), '(a)\n(b "', '(a)\n(action-draw)\n\n(b "'),
        (SetRule("rule", DRAW, 0), "(a ; why\n) ; so", "(action-draw\n  ; why\n  ) ; so"),
        (
            SetRule("rule", Rule([[]], [], True), 0),
            '(a ";" ;; why \n)',
            "(add-trigger\n  ;; why \n  (lambda () #t)\n  (lambda () #t))",
        ),
        (Remove("remove", 1), "(a)\n\n(b)\n\n(c)\n", "(a)\n\n(c)\n"),
        (Remove("remove", 1), "(a)\nstray words)\n(b)", "(a)\n(b)"),
        (Remove("remove", 0), "; one\n(a) ; two\n", "; one\n ; two\n"),
        (Swap("swap", 0), "; top\n(a) ; 1\n\n; 2\n(b)", "; top\n; 2\n(b)\n\n(a) ; 1"),
        (Swap("swap", 0), "(a) (b) ; end", "(b) (a) ; end"),
        (SetMission("title", "A\nB"), "(a)", ";; Title: A B\n\n(a)"),
        (SetMission("title", ""), ";title:A\n;Description:  B\n", ";Description:  B\n"),
        (
            SetMission("description", "B\n\nC"),
            ";title:A",
            ";title:A\n;; Description: B\n;; Description: C",
        ),
    ],
    ids=range(12),
)
def test_changes_keep_the_comments(change, before, after):
    assert change.apply(before) == after


def test_a_long_description_reads_back():
    value = "word " * 60 + "Title: no\n(action-victory) ; " + "x" * 150
    shown = review(SetMission("description", value).apply(""), None)
    assert (shown["mission"], shown["blocks"]) == ({"title": "", "description": value}, [])
