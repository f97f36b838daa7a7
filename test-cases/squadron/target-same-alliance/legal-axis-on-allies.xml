<ESAC>
  <!-- The other alliance is fair game. -->
  <SQUADRON>
    <AIRCRAFT NAME="Nakajima 97" TAG="1"/>
    <AIRCRAFT NAME="Nakajima 97" TAG="2"/>
    <VICTORY/>
    <AIRCRAFT NAME="I-16" TAG="1"/>
  </SQUADRON>
  <TURN name="axis-on-allies">
    <STACK>
      <AIRCRAFT NAME="Hawker Hurricane" TAG="3"/>
    </STACK>
    <STACK>
      <AIRCRAFT NAME="Savoia Marchetti SM82" TAG="3"/>
      <AIRCRAFT NAME="Nakajima 97" TAG="3"/>
      <AIRCRAFT NAME="Messerschmitt ME-109" TAG="3"/>
    </STACK>
    <LIST>
      <SQUADRON>
        <AIRCRAFT NAME="Consolidated B-24D" TAG="1"/>
        <AIRCRAFT NAME="Consolidated B-24D" TAG="2"/>
        <AIRCRAFT NAME="Consolidated B-24D" TAG="3"/>
      </SQUADRON>
    </LIST>
    <LIST/>
  </TURN>
  <TURN-GET-A-CARD-FROM-DECK/>
  <RET>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <LIST/>
    <ATTACK>
      <SQUADRON>
        <AIRCRAFT NAME="Nakajima 97" TAG="1"/>
        <AIRCRAFT NAME="Nakajima 97" TAG="2"/>
        <VICTORY/>
      </SQUADRON>
      <SQUADRON>
        <AIRCRAFT NAME="Consolidated B-24D" TAG="1"/>
        <AIRCRAFT NAME="Consolidated B-24D" TAG="2"/>
        <AIRCRAFT NAME="Consolidated B-24D" TAG="3"/>
      </SQUADRON>
    </ATTACK>
  </RET>
  <FALSE/>
  <AIRCRAFT NAME="I-16" TAG="1"/>
  <LIST/>
  <DECK/>
  <ATTACKS>
    <ATTACK>
      <SQUADRON>
        <AIRCRAFT NAME="Nakajima 97" TAG="1"/>
        <AIRCRAFT NAME="Nakajima 97" TAG="2"/>
        <VICTORY/>
      </SQUADRON>
      <SQUADRON>
        <AIRCRAFT NAME="Consolidated B-24D" TAG="1"/>
        <AIRCRAFT NAME="Consolidated B-24D" TAG="2"/>
        <AIRCRAFT NAME="Consolidated B-24D" TAG="3"/>
      </SQUADRON>
    </ATTACK>
  </ATTACKS>
</ESAC>
