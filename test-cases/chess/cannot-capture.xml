<!-- A pawn does not capture straight ahead. -->
<CHEATING game="chess" rule="illegal-move">
  <POSITION text="4k3/8/8/p7/P7/8/8/4K3 w - - 0 1"/>
  <MOVE text="a4a5"/>
</CHEATING>
