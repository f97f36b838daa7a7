<!-- There is no piece on h8. -->
<CHEATING game="hexwar" rule="illegal-move">
  <POSITION text="b2=c,f6=i,g6=I,j10=C w M 5"/>
  <MOVE text="h8:h7=F,h8=0"/>
</CHEATING>
