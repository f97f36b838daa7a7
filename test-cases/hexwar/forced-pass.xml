<!-- A Trebuchet cannot move in phase M, so there is only pass. -->
<ESAC game="hexwar">
  <POSITION text="b2=c,i9=B,j10=C w M 50"/>
  <MOVE text="pass"/>
  <POSITION text="b2=c,i9=B,j10=C w A 50"/>
</ESAC>
