# The rules of Hexwar. To make a game of your own, copy this file, edit it and play it with
# `-o file=FILE`. The language is explained in docs/hexwar-rule-files.md.
#
# The pieces are those of Honey War (SajemTan/honey-war, MIT licence, (c) 2021 SajemTan).
#
# Reading a vector: DF(%N-)(0.) is "go diagonally forward; the first cell holds an enemy (%)
# unit (N), which is hit (-); the second is empty (0), and the piece lands there (.)".
#
#   whose   $ mine or empty    % the enemy's or empty    ! a Tower
#   use     . land    .I land as an I    - hit    x destroy    + only highlight
#   (0)*    any number of such cells         >  turn, and go on
#   O(.)    the piece stays where it is; otherwise it leaves, and dies unless it lands
#   "a&b":  only when the rules a and b are on

Directions:
  O: 0,0
  FF: -1,-1   # forward
  FR: 0,-1    # forward, right
  FL: -1,0    # forward, left
  BR: 1,0     # back, right
  BL: 0,1     # back, left
  BB: 1,1     # back
  DF: [FL, FR]
  DB: [BR, BL]
  A: [FF, FR, BR, BB, BL, FL]

Symbols:
  Piece:
    '0': Empty
    F: Footsoldier
    I: Infantry
    K: Cavalry
    H: Chariot
    B: Trebuchet
    G: Garrison
    C: Castle
    T: Tower
    N: '[FIKHB]'  # units
    A: '[GC]'     # strongholds, which strike back at an attacker
    '@': '[NAT]'  # any piece
    '*': '[0@]'   # anything

rule-descriptions:
  obstructed: A stronghold can be attacked even when the cell behind it is taken or off the board.
  short: A Garrison hits enemies next to it.
  long: A Garrison hits enemies two cells away in a line.
  buff-footsoldiers: A Footsoldier also steps diagonally back, and in phase A acts straight back.
  friendly-footsoldiers: In phase A a Footsoldier may advance two cells, over a friend or a space.
  upgrade-footsoldiers: In phase A a Footsoldier that reaches a far edge may become Infantry.
  stranded: A Footsoldier may attack the Castle diagonally back.
  buff-infantry: A Trebuchet's shot reduces Infantry to a Footsoldier instead of destroying it.
  buff-trebuchet: A Trebuchet may also move in phase M.
  cavalry-towers: Cavalry may ride over Towers.
  cavalry-garrisons: Cavalry may garrison a Tower next to it.
  cavalry-sprint-garrisons: Cavalry may hit a unit and ride on to garrison a Tower.

using-rules:
  standard: [short, no-obstructed, no-buff-infantry]
  simulator: [short, obstructed, no-buff-infantry, cavalry-towers]
  balancing-test:
    [short, obstructed, no-buff-infantry, cavalry-towers, buff-footsoldiers, friendly-footsoldiers]

# Phase M allows a piece's M: list. Phase A allows both lists.
Pieces:
  Footsoldier:
    M:
      - v: 'DF(0.)'
      - v: '"buff-footsoldiers":DB(0.)'
    A:
      # It attacks by jumping. Felling a Tower promotes it, and a stronghold kills it.
      - v: 'DF(%N-)(0.)'
      - v: 'DF(Tx)(0.I)'
        f: 'Destroy {P -} with {P O} landing at {L .} as {I}'
      - v: '"no-obstructed":DF(%A-)(0+)'
      - v: '"obstructed":DF(%A-)'
      # Straight back.
      - v: '"buff-footsoldiers":BB(0.)'
      - v: '"buff-footsoldiers":BB(%N-)(0.)'
      - v: '"buff-footsoldiers":BB(T-)(0.I)'
      - v: '"buff-footsoldiers&no-obstructed":BB(%C-)(0+)'
      - v: '"buff-footsoldiers&obstructed":BB(%C-)'
      # Two cells at once.
      - v: '"friendly-footsoldiers":DF($*)(0.)'
      # Promotion on either far edge.
      - v: '"upgrade-footsoldiers":DF[x=-5](0.I)'
      - v: '"upgrade-footsoldiers":DF[y=-5](0.I)'
      - v: '"upgrade-footsoldiers&friendly-footsoldiers":DF($*)[x=-5](0.I)'
      - v: '"upgrade-footsoldiers&friendly-footsoldiers":DF($*)[y=-5](0.I)'
      # A last blow at a Castle that it has walked past.
      - v: '"stranded&no-obstructed":DB(%C-)(0+)'
      - v: '"stranded&obstructed":DB(%C-)'

  Infantry:
    D: F
    M:
      - v: 'A(0.)'
      - v: 'DF(0)(0.)'
    A:
      # At close quarters, any way. A Garrison's reply leaves it a Footsoldier; a Castle's kills it.
      - v: 'A(%N-)(0.)'
      - v: 'A(T.G)'
      - v: 'A(%G-)(0.F)'
      - v: '"no-obstructed":A(%C-)(0+)'
      - v: '"obstructed":A(%C-)'
      # The same after a run-up of one cell, diagonally forward.
      - v: 'DF(0)(%N-)(0.)'
      - v: 'DF(0)(T.G)'
      - v: 'DF(0)(%G-)(0.F)'
      - v: '"no-obstructed":DF(0)(%C-)(0+)'
      - v: '"obstructed":DF(0)(%C-)'

  # A leap is a step over a friend or a space, then a step 60 degrees to the left or right.
  Cavalry:
    M:
      - v: 'A($*)>DF(0.)'
      - v: '"cavalry-towers":A(T)>DF(0.)'
    A:
      - v: 'A($*)>DF(T.G)'
      - v: 'A($*)>DF(%N-)>A($*)>DF(0.)'
      - v: 'O(.)>A($*)>DF(%N-)'
        f: &retreat 'Attack {P -} with {P O} and retreat'
      - v: 'A($*)>DF(%A-)'
      # The same with leaps over Towers.
      - v: '"cavalry-towers":A(T)>DF(T.G)'
      - v: '"cavalry-towers":A(T)>DF(%N-)>A(T)>DF(0.)'
      - v: '"cavalry-towers":O(.)>A(T)>DF(%N-)'
        f: *retreat
      - v: '"cavalry-towers":A(T)>DF(%A-)'
      # Other ways into a Tower.
      - v: '"cavalry-garrisons":A(T.G)'
      - v: '"cavalry-sprint-garrisons":A($*)>DF(%N-)>A($*)>DF(T.G)'
        f: 'Attack {P -} with {P O} and Garrison {P .}'

  Chariot:
    M:
      - v: 'A(0)*(0.)'
    A:
      - v: 'A(0)*(%N-)(0.)'
      - v: '"no-obstructed":A(0)*(%A-)(0+)'
      - v: '"obstructed":A(0)*(%A-)'

  # It shoots exactly two cells, over anything, and one shot levels a Castle.
  Trebuchet:
    M:
      - v: '"buff-trebuchet":A(0.)'
    A:
      - v: 'A(0.)'
      - v: 'O(.)>A(*)(Tx)'
      - v: '"no-buff-infantry":O(.)>A(*)(%@x)'
      - v: '"buff-infantry":O(.)>A(*)(%N-)'
      - v: '"buff-infantry":O(.)>A(*)(%Ax)'

  Garrison:
    D: T
    A:
      - v: '"short":O(.)>A(%@-)'
      - v: '"long":O(.)>A(*)(%@-)'

  Castle:
    H: 2

# A move without an f: of its own takes the first format whose patterns all fit.
Default Formats:
  P: '{T} at {L}'
  Moves:
    ['Cx']: 'Win with {P O}'
    ['C(H=1)-']: 'Win with {P O}'
    ['-', '.']: 'Attack {P -} with {P O} landing at {L .}'
    ['-']: 'Attack {P -} with {P O}'
    ['.G']: 'Garrison {P .} with {P O}'
    ['.']: 'Move {T O} from {L O} to {L .}'
