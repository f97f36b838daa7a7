"""Variant files: what is refused and where, `extends`, options, and random armies."""

import pytest
import yaml

from referee.engine.files.errors import InputError
from referee.engine.files.text import Source
from referee.engine.game import GameSpec
from referee.engine.registry import find_game, make_game
from tests.engine.games.chess.support import VARIANTS, game, state, targets, words
from tests.support import ROOT, referee

BAD = [
    ("pieces: {N: [", "broken YAML"),
    ("peices: {}", "unknown key 'peices'; did you mean 'pieces'?"),
    ("pieces: {N: {betsa: N}}", "pieces.N: unknown key 'betsa'; did you mean 'betza'?"),
    ("extends: duck", "repeated"),
    ("Extends: duck", "repeated"),
    ("board: {files: many}", "board.files: expected a whole number from 1 to 26, not 'many'"),
    ("board: {files: 27}", "from 1 to 26"),
    ("board: {wrap: fils}", "did you mean 'files'?"),
    ("board: [8, 8]", "expected a mapping"),
    ("pieces: {N: {iron: 3}}", "true or false"),
    ("pieces: {N: {betza: NY}}", "at 'Y' (character 2)"),
    ("pieces: {N: {betza: fm}}", "at the end"),
    ("pieces: {N: {betza: mafsW}}", "multi-leg 'a'"),
    ("pieces: {N: {betza: sfN}}", "leave no move"),
    ("pieces: {N: {parlett: '1>, 2?'}}", "at '?' (character 6)"),
    ("pieces: {N: {parlett: '~0/0'}}", "(0,0)"),
    ("pieces: {N: {moves: [{step: [0, 0]}]}}", "(0,0)"),
    ("pieces: {N: {moves: [{chain: [W, W, W, W, W, W, W, W, W]}]}}", "2 to 8 legs"),
    ("pieces: {N: {moves: [{betza: W, outward: true}]}}", "goes with 'chain'"),
    ("pieces: {P: {mutate: {to: [Z]}}}", "pieces.P.mutate.to: unknown piece 'Z'"),
    ("pieces: {NN: {betza: N}}", "one letter"),
    ("pieces: {X: {name: rook}}", "called rook too"),
    ("pieces: {O: {neutral: true, betza: K}}", "nobody moves"),
    ("pieces: {" + ", ".join(f"'{c}': {{}}" for c in "ACDEFGHIJLMOSTUVWXYZ*") + "}", "26 kinds"),
    ("win: [{reach: [d4, j9], piece: K}]", "j9 is off the board"),
    ("pieces: {P: {initial: rank 9}}", "off the board"),
    ("start: 8/8/8 w", "8 ranks with '/' between, not 3"),
    ("start: k7/8/8/8/8/8/8/K8 w", "has 9 squares"),
    ("start: k7/8/8/8/8/8/8/KZ6 w", "unknown piece 'Z' on b1"),
    ("start: 8/8/8/8/8/8/8/K7 w", "Black has no king"),
    ("win: []", "no way to win"),
    ("win: [checkmat]", "did you mean 'checkmate'?"),
    ("turn: {moves: 9}", "from 1 to 8"),
    ("turn: {seats-per-side: 4}", "from 1 to 3"),
    ("sides: [" + "{name: a, facing: north}, " * 7 + "]", "2 to 6 sides"),
    ("turn: {moves: $many}", "no option 'many'"),
    ("options: {n: {default: 9, max: 3}}", "up to 3"),
    ("clock: bulet", "did you mean 'bullet'?"),
    ("version: 2", "newer"),
    ("army: {pools: {K: [K, Y]}}", "at 'Y'"),
    ("shuffle: true\narmy: {pools: {K: [K]}}", "only with 'free: true'"),
    ("board: {wrap: true}", "expected one of none, files, ranks, both"),
    ("castling: true", "as in {king: K, rook: R}"),
    ("castling: {king: null}", "castling.king: this is missing; give one of the pieces P N B"),
    ("options: {n: {default: 1, cases: {2: {peices: {}}}}}", "did you mean 'pieces'?"),
    ("options: {n: {default: 1, cases: {1: {draws: {max-plies: 9}}}}}", "cannot change this key"),
    ("draws: {max-plies: $n}\noptions: {n: {default: 9}}", "the default of -o max-plies"),
]


@pytest.mark.parametrize(("line", "message"), BAD, ids=[line[:40] for line, _ in BAD])
def test_a_bad_file_is_refused_at_its_line(line, message):
    with pytest.raises(InputError) as caught:
        game(f"extends: chess\n# A comment.\n{line}\n")
    assert str(caught.value).startswith("mine.yml:3: error: ")
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends: ches", "mine.yml:1: error: extends: no variant 'ches'; did you mean 'chess'?"),
        ("extends: other.yml", "but not a file"),
        ("extends: chess\npieces: {Q: null}", "mine.yml:1: error: start (inherited from chess)"),
        ("extends: duck\nstart: 8/8/8/8/8/8/8/K7", "Black has no king left"),
        ("- a: list", "is a mapping"),
        (
            f"a: &a [{'x' * 100}]\n"
            + "".join(
                f"{chr(98 + n)}: &{chr(98 + n)} [{f'*{chr(97 + n)}, ' * 9}]\n" for n in range(9)
            ),
            "aliases",
        ),
    ],
)
def test_other_refusals(text, message):
    with pytest.raises(InputError) as caught:
        game(text)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("variant", "position", "message"),
    [
        ("chess", "", "fields"),
        ("chess", "startpos", "8 ranks with '/' between, not 1"),
        ("chess", "k7/8/8/8/8/8/8/K7 x", "side to move"),
        ("chess", "k7/8/8/8/8/8/8/K7 w K", "castling right 'K'"),
        ("chess", "k7/8/8/8/8/8/8/K7 w - e9", "in-passing"),
        ("chess", "k7/8/8/8/8/8/8/K7 w - e6", "just crossed"),
        ("chess", "k7/8/8/8/8/8/8/K7 w - - x 1", "whole number"),
        ("chess", "k7/8/8/8/8/8/8/K7 w - - 0 1 left=2", "left=2"),
        ("chess", "k7/8/8/8/8/8/8/8 w", "White has no king"),
        ("chess", "k7/8/8/8/8/8/8/KK6 w", "starts with 1"),
        ("chess", "k6P/8/8/8/8/8/8/K7 w", "pawn on h8"),
        ("chess", "k6R/8/8/8/8/8/8/K7 w", "in check"),
        ("chess", "k7/8/8/8/8/8/8/K*6 w", "unknown piece '*'"),
        ("chess", "9" * 5000, "longer than"),
        ("duck", "k7/8/8/8/8/8/8/K**5 w", "only one duck"),
        ("gardner", "k4/5/5/5/K3R w K", "no castling"),
        ("troitzky", "k9/10/10/10/10/10/10/10/10/4K5 w", "a10 is a hole"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_position_is_refused(variant, position, message):
    with pytest.raises(InputError, match="bad position") as caught:
        state(variant, position)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("variant", "given", "written"),
    [
        ("chess", "4k3/8/8/8/4P3/8/8/4K3 b - e3 0 1", "b - - 0 1"),
        ("chess", "4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 1", "b - e3 0 1"),
        ("chess", "8/8/8/8/k2pP2R/8/8/4K3 b - e3 0 1", "b - - 0 1"),
        ("chess", " r3k2r/8/8/8/8/8/8/R3K2R  w  HAha ", "w KQkq - 0 1"),
        ("chess", "4k3/8/8/8/8/8/8/4K3 w – – 0 1", "w - - 0 1"),
        ("chess960", "4k3/8/8/8/8/8/8/RR2K2R w HB - 0 1", "w KB - 0 1"),
        ("berolina", "4k3/8/8/8/1pP5/8/8/4K3 b - c4b3 0 1", "b - b3c4 0 1"),
    ],
)
def test_rights_are_read_in_every_form(variant, given, written):
    assert state(variant, given).position().partition(" ")[2] == written


def test_a_file_extends_a_file_and_is_made_whole(tmp_path):
    (tmp_path / "sub").mkdir()
    base = tmp_path / "sub" / "base.yml"
    base.write_text("extends: gardner\npieces: {N: {betza: NN}, B: {betza: mB}}")
    (tmp_path / "mine.yml").write_text("extends: sub/base.yml\npieces: {N: {parlett: '~2>'}}")
    spec = find_game(str(tmp_path / "mine.yml")).spec
    base.unlink()
    again = make_game(spec._replace(rules=Source("from a log", spec.rules.text)))
    assert targets(again.start(2, 0), "b1") == {"b3"}


def test_a_mistake_is_traced_to_the_file_that_holds_it(tmp_path):
    (tmp_path / "a.yml").write_text("extends: b.yml")
    for text, message in [
        ("extends: chess\npieces: {N: {betza: Y}}", "b.yml:2: error"),
        ("\nextends: a.yml", "b.yml:2: error: extends: 'a.yml' leads back"),
        ("extends: c.yml", "b.yml:1: error: extends: 'c.yml': cannot read"),
    ]:
        (tmp_path / "b.yml").write_text(text)
        with pytest.raises(InputError, match=message):
            find_game(str(tmp_path / "a.yml"))


def test_a_file_as_people_save_it(tmp_path):
    text = "Extends: Chess\r\n\r\nPieces:\r\n  n: {Betza: NN, Cannot_Take: [q], Iron: 'True'}\r\n"
    (tmp_path / "mine.YML").write_bytes(text.encode("utf-16"))
    assert targets(find_game(str(tmp_path / "mine.YML")).start(2, 0), "b1") == words("a3 c3 d5 e7")


def test_declared_options():
    text = """
        extends: chess
        options:
          moves: {default: 1, min: 1, max: 3}
          riders: {default: false, cases: {true: {pieces: {N: {betza: NN}}}}}
        turn: {moves: $moves}
    """
    assert state(text, moves="e2e4").to_move() == 1
    assert game(text, moves=3).start(2, 0).position().endswith("left=3")
    assert len(state(text, riders="yes").moves()) == 24
    with pytest.raises(InputError, match="from 1 up to 3"):
        game(text, moves=4)
    with pytest.raises(InputError, match="did you mean 'riders'"):
        game(text, rider="yes")


def test_the_command_reports_a_bad_file_with_status_2(tmp_path):
    (tmp_path / "mine.yml").write_text("extends: chess\nwin: []")
    assert "mine.yml:2: error: " in referee("moves", tmp_path / "mine.yml", status=2).stderr


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variants_printed_file_is_the_same_game(variant):
    rules = game(variant).for_deal(3)
    again = make_game(GameSpec("chess", rules=Source("copy.yml", rules.rule_text())))
    assert again.start(again.seats[0], 3).moves() == rules.start(rules.seats[0], 3).moves()


@pytest.mark.parametrize(
    "path", sorted((ROOT / "examples" / "variants").glob("*.yml")), ids=lambda p: p.name
)
def test_the_examples_play(path):
    rules = find_game(str(path))
    assert rules.start(rules.seats[0], 0).perft(2) > 0


def test_version_1_of_the_format_opens():
    rules = find_game(str(ROOT / "tests" / "fixtures" / "chess-variant-v1.yml"))
    assert targets(rules.start(2, 0), "b1") == words("a3 c3")


def test_a_quoted_value_reads_like_a_plain_one():
    played = state(
        "extends: chess\ncastling: 'false'\npieces: {P: {value: '1.5'}}\n"
        "start: 4k3/8/8/8/8/8/PP6/R3K3"
    )
    assert played.census().resource(0, "material") == 8
    assert "e1c1" not in played.moves()


def test_an_option_can_bring_in_a_random_army():
    text = """
        extends: chess
        options: {odd: {default: false, cases: {true: {army: {pools: {N: [D]}}}}}}
    """
    assert targets(state(text), "b1") == words("a3 c3")
    assert targets(state(text, odd="true"), "b1") == words("b3")


def army(**options):
    pieces = yaml.safe_load(game("wild", **options).rule_text())["pieces"]
    return {letter: piece.get("betza", "draughts") for letter, piece in pieces.items()}


class TestWild:
    TIERS = tuple(
        words(pool)
        for pool in (
            "R3 B3 K fB2mW mfsRcN",
            "N C R4 Q2 mBcR",
            "B R4F NmK Q2mN",
            "R BmW NWD NR3 BN BC",
            "Q RN RfB Q3N",
            "QN",
        )
    )

    def tier(self, betza):
        return next(tier for tier, pool in enumerate(self.TIERS) if betza in pool)

    def test_a_seed_fixes_the_army_for_good(self):
        drawn = {"P": "mfWcfF", "N": "C", "B": "Q2mN", "R": "R", "Q": "Q", "K": "FfW"}
        assert army(seed=7) == drawn

    def test_classic_draws_each_piece_from_its_tier(self):
        armies = [army(seed=seed) for seed in range(8)]
        assert all([self.tier(a[letter]) for letter in "NBRQ"] == [1, 2, 3, 4] for a in armies)
        assert len({tuple(a.values()) for a in armies}) == 8

    @pytest.mark.parametrize("budget", [9, 35])
    def test_a_budget_is_never_overspent(self, budget):
        armies = [army(seed=seed, mode="budget", budget=budget) for seed in range(4)]
        spent = [sum(self.tier(a[letter]) for letter in "NBRQ") for a in armies]
        assert budget // 20 <= max(spent) <= budget // 10

    def test_pawns_and_king_can_be_pinned(self):
        pinned = army(seed=7, pawns="standard", king="standard")
        assert pinned == army(seed=7) | {"P": "fmWfceFifmnD", "K": "K"}

    def test_each_deal_is_an_ordinary_file_that_makes_the_same_game(self):
        wild = game("wild", mode="budget")
        dealt = wild.for_deal(5)
        assert "army:" not in dealt.spec.rules.text
        assert dealt.rule_text() == dealt.spec.rules.text != wild.for_deal(6).rule_text()
        seed = dict(dealt.spec.options)["seed"]
        assert game("wild", mode="budget", seed=seed).for_deal(99).spec == dealt.spec
        assert make_game(dealt.spec).start(2, 0).moves() == wild.start(2, 5).moves()
