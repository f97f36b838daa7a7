<!-- White has its own pawn on d2. -->
<CHEATING game="chess" rule="illegal-move">
  <POSITION text="rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"/>
  <MOVE text="b1d2"/>
</CHEATING>
