<!-- A shot passes over anything and destroys a whole Castle. -->
<ESAC game="hexwar">
  <POSITION text="b2=c,c3=f,d4=B,j10=C w A 31"/>
  <MOVE text="d4:b2=0"/>
  <POSITION text="c3=f,d4=B,j10=C b M 31"/>
</ESAC>
