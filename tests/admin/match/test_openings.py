import pytest

from referee.admin.match.openings import read_openings
from referee.engine.files.errors import InputError
from referee.engine.files.text import Source, decode_source
from referee.engine.registry import find_game, list_games
from tests.players import CONNECT_FOUR

EPD = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -"
FEN = f"{EPD} 3 9"


def starts(text, name="chess"):
    game = find_game(name).for_deal(0)
    source = decode_source("book", text) if isinstance(text, bytes) else Source("book", text)
    seats = game.seats[0]
    return [game.start(seats, 0, each).position() for each in read_openings(source, game, seats)]


@pytest.mark.parametrize(
    "text",
    [
        f"# A comment\n; another\n// and/or this\n% or this\n\n  {FEN}  # King's pawn\n\n",
        f'{EPD} bm e5 Nf6; id "a/b, c"; hmvc 3; fmvn 9;',
        f'{FEN} bm e5; c0 "1/2-1/2";',
        f"{FEN} ;D1 20 ;D2 600",
        f"{FEN} 1-0",
        f"{FEN} [0.5]",
        f"{FEN} King's pawn",
        f'[FEN "{FEN}"]',
        f"position fen {FEN}",
        f"1. {FEN}",
        f'Name,FEN,Score\n"Pawn, king\'s","{FEN}",0.3\n,,\n',
        f"sep=;\nfen;name\n{FEN};King's pawn",
        f"Open\t{FEN}\t12",
        FEN.replace("-", "–"),
        FEN.replace(" ", ","),
        FEN.replace(" ", "\u00a0"),
        f"\ufeff{FEN}\r\n".encode(),
        f"{FEN}\r\n".encode("utf-16"),
    ],
)
def test_a_position_is_read_however_it_was_saved(text):
    assert starts(text) == [FEN]


def test_epd_without_counters_starts_them_afresh():
    assert starts(f"{EPD}\n{EPD} bm e5;\n{EPD};") == [f"{EPD} 0 1"] * 3


@pytest.mark.parametrize("name", [name for name in list_games() if name != "squadron"])
def test_every_board_game_reads_back_its_own_start(name):
    game = find_game(name).for_deal(0)
    position = game.start(game.seats[0], 0).position()
    assert starts(position, name) == [position]


def test_a_variants_own_fields_are_kept():
    assert starts(f"{FEN} left=1 ; one to go", "chess/marseillais") == [f"{FEN} left=1"]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (FEN.replace("4P3", "4P4"), "9 squares"),
        (FEN.replace(" b ", " x "), "side to move"),
        (FEN.replace(" 3 ", " -3 "), "whole number"),
        (f"{EPD} hmvc many;", "whole number"),
        ('[Event "Opening suite"]', "this is PGN"),
        ("1. e4 e5 2. Nf3", "this is PGN"),
        (f"position fen {FEN} moves e7e5", "these moves lead to"),
        ("rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq -", "already over.*checkmate"),
        ("e2e4 e7e5", "no FEN or EPD on this line"),
    ],
)
def test_a_bad_line_is_named(line, problem):
    with pytest.raises(InputError, match=f"book:3: error: .*{problem}"):
        starts(f"{FEN}\n\n{line}\n")


@pytest.mark.parametrize("name", ["chess", CONNECT_FOUR])
def test_a_file_without_positions_is_refused(name):
    with pytest.raises(InputError, match="no position"):
        starts("# Nothing yet.\n", name)
