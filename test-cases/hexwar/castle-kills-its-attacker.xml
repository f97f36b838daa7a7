<!-- The Castle loses one of its two hit points, and the Footsoldier dies. -->
<ESAC game="hexwar">
  <POSITION text="b2=c,c2=F,j10=C w A 20"/>
  <MOVE text="c2:b2=c1,c2=0"/>
  <POSITION text="b2=c1,j10=C b M 20"/>
</ESAC>
