<ESAC>
  <!-- The last KEEPEM. -->
  <SQUADRON>
    <KEEPEM TAG="6"/>
    <AIRCRAFT NAME="I-16" TAG="1"/>
  </SQUADRON>
  <TURN name="sixth-keepem">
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
    <KEEPEM TAG="6"/>
    <LIST/>
  </RET>
  <FALSE/>
  <KEEPEM TAG="6"/>
  <LIST/>
  <DECK/>
  <ATTACKS/>
</ESAC>
