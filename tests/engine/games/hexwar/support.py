"""Small rule files and random positions for the Hexwar tests."""

from hypothesis import strategies as st

from referee.engine.files.text import Source
from referee.engine.game import GameSpec
from referee.engine.games.hexwar.game import Hexwar
from referee.engine.games.hexwar.grid import NAMES
from referee.engine.games.hexwar.rule_file.rulebook import built_in_rulebook
from referee.engine.registry import find_game

BUILT_IN = built_in_rulebook()
CASTLES = "a1=c,k11=C"
HEADER = """\
Directions: {O: '0,0', FF: '-1,-1', FR: '0,-1', BR: '1,0', BB: '1,1', BL: '0,1', FL: '-1,0',
  DF: [FL, FR], A: [FF, FR, BR, BB, BL, FL]}
Symbols:
  Piece: {0: Empty, C: Castle, T: Tower, X: Hero, F: Foot, G: Giant, N: '[XFG]', '*': '[0CTN]'}
Pieces:
  Giant: {H: 2, D: F}
  Hero:
    A:
"""
FIRST_VECTOR_LINE = HEADER.count("\n") + 1

rule_choices = st.lists(st.sampled_from([*BUILT_IN.rules, *BUILT_IN.sets]), min_size=1).map(
    ",".join
)


def game_from(text, **options):
    return Hexwar(GameSpec("hexwar", tuple(options.items()), Source("rules.yml", text)))


def hero_file(*vectors):
    """A rule file in which the Hero, `X`, has these `A:` vectors."""
    return HEADER + "".join(f"      - v: '{vector}'\n" for vector in vectors)


def hero(vector, pieces, side="w"):
    return game_from(hero_file(vector)).start(2, 0, f"{CASTLES},{pieces} {side} A 1")


def at(position, rules="standard"):
    return find_game("hexwar", {"rules": rules}).start(2, 0, position)


@st.composite
def positions(draw, contents=tuple("FIKHBGfikhbgT")):
    """Both Castles and a crowd of other pieces, in board order."""
    chance = draw(st.randoms(use_true_random=True))
    cells = chance.sample(range(len(NAMES)), draw(st.integers(3, 50)))
    held = [chance.choice(["C", "C1"]), chance.choice(["c", "c1"])]
    held += chance.choices(contents, k=len(cells) - 2)
    pieces = ",".join(f"{NAMES[c]}={h}" for c, h in sorted(zip(cells, held, strict=True)))
    return f"{pieces} {chance.choice('wb')} {chance.choice('MAA')} {chance.randint(1, 200)}"
