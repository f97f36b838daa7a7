<!-- A rook does not move diagonally. -->
<CHEATING game="chess" rule="illegal-move">
  <POSITION text="4k3/8/8/8/8/8/8/R3K3 w - - 0 1"/>
  <MOVE text="a1c3"/>
</CHEATING>
