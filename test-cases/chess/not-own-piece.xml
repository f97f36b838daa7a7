<!-- It is White's move. -->
<CHEATING game="chess" rule="illegal-move">
  <POSITION text="rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"/>
  <MOVE text="e7e5"/>
</CHEATING>
