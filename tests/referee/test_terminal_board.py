from rich.cells import cell_len

from referee.cli.output.board import draw
from referee.engine.picture import CardFace, CardRow, Cell, Picture, Piece
from referee.engine.registry import find_game

ROW = 3**0.5 / 2


def test_squares_are_named_in_the_margins_and_holes_stay_blank():
    cells = [Cell("a2", 0, 0), Cell("b2", 1, 0), Cell("b1", 1, 1)]
    pieces = [Piece("a2", "♚", "king", 1), Piece("b1", "♙", "pawn", 0)]
    picture = Picture(cells, pieces, caption="Check", side_names=("White", "Black"))
    assert draw(picture).split("\n") == [
        "2  ♚  ·",
        "1     ♙",
        "   a  b",
        "",
        "White:  ♙ pawn",
        "Black:  ♚ king",
        "",
        "Check",
    ]


def test_hexagons_share_their_outlines():
    cells = [Cell("a1", 0, 0, "hex"), Cell("b1", ROW, 0.5, "hex"), Cell("a2", 0, 1, "hex")]
    drawn = draw(Picture(cells, [Piece("b1", "C", "Castle", None, "1")]))
    assert drawn.split("\n") == [
        " ____",
        "/ a1 \\____",
        "\\____/ b1 \\",
        "/ a2 \\_C1_/",
        "\\____/",
        "",
        "neutral:  C Castle",
    ]


def test_every_cell_of_the_hexwar_board_is_named_within_80_columns():
    picture = find_game("hexwar").start(2, 0).picture()
    drawn = draw(picture)
    words = drawn.replace("/", " ").replace("\\", " ").split()
    assert {cell.name for cell in picture.cells} <= set(words)
    assert drawn.count("_F_") == drawn.count("_f_") == 11
    assert max(map(len, drawn.split("\n"))) <= 80


def test_rows_of_circles_and_sides_that_share_a_glyph():
    cells = [
        Cell("top", 0.5, 0, "circle"),
        Cell("1", 0, ROW, "circle"),
        Cell("2", 1, ROW, "circle"),
    ]
    drawn = draw(Picture(cells, [Piece("1", "●", "marble", 0), Piece("2", "●", "marble", 1)]))
    assert drawn.split("\n")[1:5] == ["   (top )", " __(____)__", "( 1  )( 2  )", "(_●0_)(_●1_)"]
    assert drawn.endswith("side 0:  ●0 marble\nside 1:  ●1 marble")


def test_wide_glyphs_keep_the_columns_straight():
    cells = [Cell("left", 0, 0), Cell("right", 1, 0)]
    names, pieces = draw(Picture(cells, [Piece("left", "🦆", "duck", None)])).split("\n")[1:3]
    assert (names, pieces) == ("|left ||right|", "|_🦆__||_____|")
    assert cell_len(names) == cell_len(pieces)


def test_cards():
    ace, two = CardFace("Ace", detail="spades"), CardFace("Two")
    rows = [
        CardRow("Deck", [[CardFace()]]),
        CardRow("Laid", [[ace, two], [two]], 1),
        CardRow("Out", []),
    ]
    assert draw(Picture(cards=rows)).split("\n") == [
        "Deck:  [?]",
        "Seat 1 · Laid:  [Ace spades]  [Two]  |  [Two]",
        "Out:  none",
    ]


def test_control_characters_are_never_drawn():
    odd = "\x1b[2J"
    cards = [CardRow(odd, [[CardFace(odd)]])]
    drawn = draw(Picture([Cell(odd, 0, 0)], [Piece(odd, odd, odd, 0, odd)], cards, odd, [odd]))
    assert drawn.replace("\n", "").isprintable()


def test_tiles_need_no_key_and_text_keeps_its_lines():
    tile = Piece("a1", "128", "tile", None)
    drawn = draw(Picture([Cell("a1", 0, 0)], [tile], text="x.\n.o\x07"))
    assert drawn.split("\n") == ["1  128", "    a", "", "x.", ".o\\x07"]
