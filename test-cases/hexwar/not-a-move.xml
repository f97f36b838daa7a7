<!-- A Footsoldier steps diagonally, never straight ahead. -->
<CHEATING game="hexwar" rule="illegal-move">
  <POSITION text="b2=c,h8=F,j10=C w A 5"/>
  <MOVE text="h8:g7=F,h8=0"/>
</CHEATING>
