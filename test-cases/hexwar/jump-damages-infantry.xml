<!-- Infantry that is hit becomes a Footsoldier. After b's phase A the turn number goes up. -->
<ESAC game="hexwar">
  <POSITION text="b2=c,f6=i,g6=I,j10=C b A 7"/>
  <MOVE text="f6:f6=0,g6=F,h6=i"/>
  <POSITION text="b2=c,g6=F,h6=i,j10=C w M 8"/>
</ESAC>
