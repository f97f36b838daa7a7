# A small war of Footsoldiers and Archers. docs/hexwar-rule-files.md walks through it.
# Play it with -o setup=j10=C,i10=R,j9=R,h8=F,h9=F,i8=F,h4=T

Directions:
  FF: -1,-1
  FR: 0,-1
  BR: 1,0
  BB: 1,1
  BL: 0,1
  FL: -1,0
  DF: [FL, FR]
  A: [FF, FR, BR, BB, BL, FL]

Symbols:
  Piece:
    '0': Empty
    C: Castle
    T: Tower
    F: Footsoldier
    R: Archer
    N: '[FR]'

rule-descriptions:
  longbows: Archers shoot any distance.

Pieces:
  Archer:
    D: F
    M:
      - v: 'A(0.)'
    A:
      - v: 'O(.)>A(0+)(%[NC]-)'
        f: 'Shoot {P -} from {L O}'
      - v: '"longbows":O(.)>A(0+)(0+)*(%[NC]-)'
        f: 'Shoot {P -} from {L O}'
  Footsoldier:
    M:
      - v: 'DF(0.)'
    A:
      - v: 'DF(%N-)(0.)'
      - v: 'DF(%C-)'
  Castle:
    H: 3

Default Formats:
  Moves:
    ['-']: 'Attack {P -} with {P O}'
    ['.']: 'Move {T O} from {L O} to {L .}'
