<!-- Castling is written from the king to its rook. -->
<ESAC game="chess/chess960">
  <POSITION text="4k3/8/8/8/8/8/8/RK6 w Q - 0 1"/>
  <MOVE text="b1a1"/>
  <POSITION text="4k3/8/8/8/8/8/8/2KR4 b - - 1 1"/>
</ESAC>
