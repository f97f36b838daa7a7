<!-- A pawn cannot become a king. -->
<CHEATING game="chess" rule="illegal-move">
  <POSITION text="4k3/P7/8/8/8/8/8/4K3 w - - 0 1"/>
  <MOVE text="a7a8k"/>
</CHEATING>
