<!-- The rook would cross the knight on b1. -->
<CHEATING game="chess" rule="illegal-move">
  <POSITION text="4k3/8/8/8/8/8/8/RN2K3 w Q - 0 1"/>
  <MOVE text="e1c1"/>
</CHEATING>
