<!-- The Infantry on f6 is b's. -->
<CHEATING game="hexwar" rule="illegal-move">
  <POSITION text="b2=c,f6=i,g6=I,j10=C w M 5"/>
  <MOVE text="f6:f6=0,f7=i"/>
</CHEATING>
