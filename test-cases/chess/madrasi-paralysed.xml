<!-- The two rooks paralyse each other. -->
<CHEATING game="chess/madrasi" rule="illegal-move">
  <POSITION text="4k3/r7/8/8/8/8/8/R3K3 w - - 0 1"/>
  <MOVE text="a1b1"/>
</CHEATING>
