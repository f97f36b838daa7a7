<!-- Black moves twice. -->
<ESAC game="chess/marseillais">
  <POSITION text="rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1 left=1"/>
  <MOVE text="e2e4"/>
  <MOVE text="d7d5"/>
  <MOVE text="d5e4"/>
  <POSITION text="rnbqkbnr/ppp1pppp/8/8/4p3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2 left=2"/>
</ESAC>
