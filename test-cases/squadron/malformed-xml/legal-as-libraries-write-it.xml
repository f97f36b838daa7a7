<ESAC>
  <!-- A declaration, a comment, single quotes, CRLF and lower case are all fine. -->
  <SQUADRON>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <AIRCRAFT NAME="Nakajima 97" TAG="1"/>
  </SQUADRON>
  <TURN name="as-libraries-write-it">
    <STACK>
      <AIRCRAFT NAME="Hawker Hurricane" TAG="3"/>
    </STACK>
    <STACK>
      <AIRCRAFT NAME="Savoia Marchetti SM82" TAG="3"/>
      <AIRCRAFT NAME="Nakajima 97" TAG="3"/>
      <AIRCRAFT NAME="Messerschmitt ME-109" TAG="3"/>
    </STACK>
    <LIST/>
    <LIST/>
  </TURN>
  <RAW>&lt;?xml version='1.0'?&gt;&#13;
&lt;!-- draw --&gt;&lt;turn-get-cards-from-stack&#13;
 NO='1' why='extra'&gt;&lt;/turn-get-cards-from-stack&gt;</RAW>
  <RET>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <LIST/>
  </RET>
  <FALSE/>
  <AIRCRAFT NAME="I-16" TAG="1"/>
  <LIST/>
  <STACK NO="1"/>
  <ATTACKS/>
</ESAC>
