<!-- With the rule 'long', a Garrison hits two cells away. -->
<ESAC game="hexwar">
  <OPTION name="rules" value="standard,long"/>
  <POSITION text="b2=c,d4=k,f6=G,j10=C w A 15"/>
  <MOVE text="f6:d4=0"/>
  <POSITION text="b2=c,f6=G,j10=C b M 15"/>
</ESAC>
