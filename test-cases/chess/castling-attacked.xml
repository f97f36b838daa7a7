<!-- The rook on f7 attacks f1, which the king crosses. -->
<CHEATING game="chess" rule="illegal-move">
  <POSITION text="4k3/5r2/8/8/8/8/8/4K2R w K - 0 1"/>
  <MOVE text="e1g1"/>
</CHEATING>
