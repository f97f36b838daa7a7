<!-- After phase M the same side acts again, in phase A. -->
<ESAC game="hexwar">
  <POSITION text="b2=c,h8=F,j10=C w M 3"/>
  <MOVE text="h8:h7=F,h8=0"/>
  <POSITION text="b2=c,h7=F,j10=C w A 3"/>
</ESAC>
