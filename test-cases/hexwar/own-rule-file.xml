<!-- A case can carry a whole rule file. This Ram pushes a Tower one cell on. -->
<ESAC game="hexwar">
  <RULES><![CDATA[
Directions:
  FF: -1,-1
Symbols:
  Piece: {0: Empty, C: Castle, T: Tower, R: Ram}
Pieces:
  Ram:
    M:
      - v: FF(T.)(0.T)
]]></RULES>
  <POSITION text="b2=c,f6=T,g7=R,j10=C w M 2"/>
  <MOVE text="g7:e5=T,f6=R,g7=0"/>
  <POSITION text="b2=c,e5=T,f6=R,j10=C w A 2"/>
</ESAC>
