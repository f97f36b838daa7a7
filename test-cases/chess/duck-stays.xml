<!-- The duck must go to another square. -->
<CHEATING game="chess/duck" rule="illegal-move">
  <POSITION text="4k3/8/8/8/*7/8/8/4K3 w - - 0 1"/>
  <MOVE text="e1e2,e2a4"/>
</CHEATING>
