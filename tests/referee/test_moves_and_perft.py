from tests.support import ROOT, referee, referee_json

POSITION = "b2=c,h8=F,j10=C w A 1"


def test_moves_are_sorted_lines_of_text_and_description():
    assert referee("moves", "hexwar", "--position", POSITION).stdout == (
        "h8:g8=F,h8=0\tMove Footsoldier from h8 to g8\n"
        "h8:h7=F,h8=0\tMove Footsoldier from h8 to h7\n"
    )
    assert referee("moves", "hexwar", "--position", "j10=C b M 1").stdout == ""


def test_moves_as_json_with_the_board():
    document = referee_json("moves", "hexwar", "--position", POSITION, "--board")
    assert (document["position"], document["seat"]) == (POSITION, 0)
    assert [entry["move"] for entry in document["moves"]] == ["h8:g8=F,h8=0", "h8:h7=F,h8=0"]
    assert "\\_F__/" in document["board"]


def test_perft_ends_with_the_count():
    lines = referee("perft", "hexwar", "--depth", 3, "--divide").stdout.splitlines()
    assert (len(lines), lines[0], lines[-1]) == (13, "g10:f10=F,g10=0\t166", "1992")
    assert referee_json("perft", "hexwar", "--depth", 0, "--divide")["nodes"] == 1


def test_the_printed_rules_load_and_slips_go_to_stderr(tmp_path):
    text = referee("rules", "hexwar").stdout
    line = text[: text.index("H: 2")].count("\n") + 1
    saved = text.replace("H: 2", "H:\t2").replace("\n", "\r\n").encode("utf-16")
    (tmp_path / "mine.yml").write_bytes(saved)
    done = referee("perft", "hexwar", "-o", "file=mine.yml", "--depth", 2, cwd=tmp_path)
    assert done.stdout == "144\n"
    assert done.stderr.startswith(f"mine.yml:{line}: warning: a tab")


def test_a_bad_rule_file_prints_only_a_located_error(tmp_path):
    (tmp_path / "bad.yml").write_text("Directions:\n  FF: 2,2\nSymbols:\nPieces:\n")
    done = referee("moves", "bad.yml", status=2, cwd=tmp_path)
    assert done.stdout == ""
    assert done.stderr.startswith("bad.yml:2: error: Directions.FF: '2,2' is not a step")


def test_a_card_game_can_be_drawn_but_has_no_list_of_moves():
    assert "Seat 1 · Hand (7)" in referee("moves", "squadron", "--board", "--seed", 1).stdout
    assert "cannot be listed" in referee("perft", "squadron", "--depth", 1, status=2).stderr


def test_the_hexwar_cases_pass():
    cases = referee_json("test", ROOT / "test-cases" / "hexwar")["cases"]
    assert {case["status"] for case in cases} == {"pass"}
