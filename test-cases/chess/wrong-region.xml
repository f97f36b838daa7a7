<!-- The double step is allowed from rank 2 only. -->
<CHEATING game="chess" rule="illegal-move">
  <POSITION text="4k3/8/8/8/8/P7/8/4K3 w - - 0 1"/>
  <MOVE text="a3a5"/>
</CHEATING>
