<!-- Attacks belong to phase A. -->
<CHEATING game="hexwar" rule="illegal-move">
  <POSITION text="b2=c,f6=i,g6=I,j10=C w M 5"/>
  <MOVE text="g6:e6=I,f6=f,g6=0"/>
</CHEATING>
