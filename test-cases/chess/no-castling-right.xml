<!-- The king or the rook has moved before. -->
<CHEATING game="chess" rule="illegal-move">
  <POSITION text="4k3/8/8/8/8/8/8/4K2R w - - 0 1"/>
  <MOVE text="e1g1"/>
</CHEATING>
