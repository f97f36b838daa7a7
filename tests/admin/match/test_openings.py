import gzip
import zipfile
from random import Random

import chess.pgn
import pytest

from referee.admin.match import openings
from referee.admin.match.openings import own_opening, read_book, read_openings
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


@pytest.mark.parametrize("name", sorted(list_games().keys() - {"squadron", "openspiel"}))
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
        ("1. e4 e5 2. Nf3", "no FEN or EPD on this line"),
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


SICILIAN = "rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2"


@pytest.mark.parametrize(
    "game",
    [
        '[Event "?"]\n[Result "*"]\n\n1. e4 c5 2. Nf3 *',
        '[Eco "B27"]\n1.e4 {best (by\ntest)} c5! $1 (1... e5 (1... e6) 2. f4) 2.Nf3 ; d6\n1/2-1/2',
        f'[SetUp "1"]\n[FEN "{EPD} 0 1"]\n\n1... c5 2. Ngf3 1-0',
        "1. e2e4 c7-c5 2. g1f3",
        f'[Event "?"]\n\n[FEN "{EPD} 0 1"]\n\n[SetUp "1"]\n\n1... c5 2. Nf3 *',
        f'[Event "?"] [FEN "{EPD} 0 1"] [SetUp "1"] 1... c5 2. Nf3 *',
        f'[Event "?"]\n[FEN "{SICILIAN}"]',
        '[Event "a [b] c"]\n1. e4 (\n1. d4 ) {as in\n[Event "b"]\n1. c4}\n1. ... c5 2. Nf3 *',
    ],
)
def test_a_pgn_book_gives_the_last_position_of_each_game(game):
    assert starts(f"{game}\n\n{game}\n") == [SICILIAN] * 2


def test_a_pgn_book_may_have_a_long_preface_and_games_without_tags():
    preface, game = "{" + "Free to copy.\n" * 400 + "}", "1. e4 c5 2. Nf3 *\n"
    assert starts(f'{preface}\n[Event "?"]\n{game}{game}\n[Event "?"]\n{game}') == [SICILIAN] * 3


def test_pgn_is_read_as_python_chess_writes_it():
    chance, boards = Random(4), [chess.Board() for _ in range(6)]
    for board in boards:
        while board.ply() < 120 and not board.is_game_over(claim_draw=True):
            moves = list(board.legal_moves)
            special = [m for m in moves if board.is_castling(m) or board.is_en_passant(m)]
            board.push(chance.choice(special or moves))
        board.pop()
    book = "\n\n".join(str(chess.pgn.Game.from_board(board)) for board in boards)
    assert "O-O" in book and "=" in book
    assert [fen.split()[:3] for fen in starts(book)] == [b.fen().split()[:3] for b in boards]


@pytest.mark.parametrize("moves", ["1. e4 e5 2. Nf6", "1. d4 d5 2. Nf3 e6 3. Nd2", "1. e4 ??x"])
def test_a_bad_or_ambiguous_move_is_named_with_its_game(moves):
    with pytest.raises(InputError, match=r"book:4: error: '.+' is not one legal move"):
        starts(f'[Event "a"]\n1. e4\n\n[Event "b"]\n{moves}')


def zipped(path, **members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def test_a_book_is_read_as_it_is_published(tmp_path):
    data = f"{FEN}\0\r\n{FEN} id two;\0\0\n\0{FEN}\0".encode()
    (tmp_path / "a.epd").write_bytes(data)
    (tmp_path / "a.epd.gz").write_bytes(gzip.compress(data))
    zipped(tmp_path / "a.epd.ZIP", **{"README": "Hi", "a.epd": data, "__MACOSX/a.epd": "x"})
    books = [read_book(path, find_game("chess"), 2) for path in tmp_path.iterdir()]
    assert books == [[FEN] * 3] * 3


def test_a_large_book_gives_the_same_sample_of_all_its_parts(monkeypatch):
    monkeypatch.setattr(openings, "_MOST_USED", 6000)
    book = "\n".join(f"{EPD} 0 {number}" for number in range(1, 1001))
    numbers = [int(fen.split()[-1]) for fen in starts(book)]
    assert 70 < len(numbers) < 130 and numbers[0] < 50 and numbers[-1] > 950
    assert starts(book) == starts(book)


def test_a_book_that_cannot_be_unpacked_says_why(tmp_path, monkeypatch):
    monkeypatch.setattr(openings, "MAX_OPENINGS_BYTES", 2**20)
    (tmp_path / "cut.gz").write_bytes(gzip.compress(FEN.encode())[:20])
    (tmp_path / "book.bin").write_bytes(b"\x46\x3b\x96\0\x16\x91\xfc\x9c" * 9)
    for path, problem in {
        tmp_path / "cut.gz": "cannot unpack this",
        tmp_path / "book.bin": "not a text file",
        zipped(tmp_path / "two.zip", **{"a.epd": FEN, "b.pgn": "1. e4"}): "holds 2 books",
        zipped(tmp_path / "bomb.zip", a="\n" * 2**21): "larger than the limit of 1 MiB",
    }.items():
        with pytest.raises(InputError, match=problem):
            read_book(path, find_game("chess"), 2)


@pytest.mark.parametrize("name", ["chess", "chess/wild", "hexwar", "othello", CONNECT_FOUR])
def test_a_game_makes_openings_of_its_own(name):
    game = find_game(name)
    made = [own_opening(game, 2, seed) for seed in range(8)]
    assert len(set(made)) >= 6 and made[3] == own_opening(game, 2, 3)
    for seed, position in enumerate(made):
        assert game.for_deal(seed).start(2, seed, position).outcome() is None


def test_a_shuffled_deck_needs_no_opening():
    assert own_opening(find_game("squadron"), 2, 1) is None
