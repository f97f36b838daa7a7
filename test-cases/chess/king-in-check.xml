<!-- The bishop is pinned by the rook. -->
<CHEATING game="chess" rule="illegal-move">
  <POSITION text="4k3/4r3/8/8/8/8/4B3/4K3 w - - 0 1"/>
  <MOVE text="e2d3"/>
</CHEATING>
