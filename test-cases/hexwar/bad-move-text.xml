<!-- A move lists what each changed cell holds: g6:g5=I,g6=0. -->
<CONTRACT game="hexwar" rule="bad-move-text">
  <POSITION text="b2=c,f6=i,g6=I,j10=C w M 5"/>
  <MOVE text="g6-g5"/>
</CONTRACT>
