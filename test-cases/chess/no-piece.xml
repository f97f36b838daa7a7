<!-- There is no piece on e4. -->
<CHEATING game="chess" rule="illegal-move">
  <POSITION text="rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"/>
  <MOVE text="e4e5"/>
</CHEATING>
