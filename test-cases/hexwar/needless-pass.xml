<!-- The Infantry can move, so w may not pass. -->
<CHEATING game="hexwar" rule="illegal-move">
  <POSITION text="b2=c,f6=i,g6=I,j10=C w M 5"/>
  <MOVE text="pass"/>
</CHEATING>
