<!-- A move names both its squares: g1f3. -->
<CONTRACT game="chess" rule="bad-move-text">
  <POSITION text="rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"/>
  <MOVE text="Nf3"/>
</CONTRACT>
