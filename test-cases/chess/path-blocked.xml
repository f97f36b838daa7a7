<!-- The pawn on e2 is in the way of the bishop. -->
<CHEATING game="chess" rule="illegal-move">
  <POSITION text="rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"/>
  <MOVE text="f1c4"/>
</CHEATING>
