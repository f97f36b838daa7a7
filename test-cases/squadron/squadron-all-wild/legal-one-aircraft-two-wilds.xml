<ESAC>
  <!-- One aircraft is enough. -->
  <SQUADRON>
    <AIRCRAFT NAME="Dornier Do 26" TAG="1"/>
    <KEEPEM TAG="2"/>
    <VICTORY/>
    <AIRCRAFT NAME="I-16" TAG="1"/>
  </SQUADRON>
  <TURN name="one-aircraft-two-wilds">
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
  <TURN-GET-A-CARD-FROM-DECK/>
  <RET>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <LIST>
      <SQUADRON>
        <VICTORY/>
        <KEEPEM TAG="2"/>
        <AIRCRAFT NAME="Dornier Do 26" TAG="1"/>
      </SQUADRON>
    </LIST>
  </RET>
  <FALSE/>
  <AIRCRAFT NAME="I-16" TAG="1"/>
  <LIST>
    <SQUADRON>
      <VICTORY/>
      <KEEPEM TAG="2"/>
      <AIRCRAFT NAME="Dornier Do 26" TAG="1"/>
    </SQUADRON>
  </LIST>
  <DECK/>
  <ATTACKS/>
</ESAC>
