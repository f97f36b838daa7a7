<!-- A jump only damages Infantry: a Footsoldier must be left on f6. -->
<CHEATING game="hexwar" rule="illegal-move">
  <POSITION text="b2=c,f6=i,g6=I,j10=C w A 5"/>
  <MOVE text="g6:e6=I,f6=0,g6=0"/>
</CHEATING>
