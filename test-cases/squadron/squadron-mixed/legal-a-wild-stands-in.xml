<ESAC>
  <!-- A wild is no second type. -->
  <SQUADRON>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="1"/>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="2"/>
    <KEEPEM TAG="6"/>
    <AIRCRAFT NAME="I-16" TAG="1"/>
  </SQUADRON>
  <TURN name="a-wild-stands-in">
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
        <AIRCRAFT NAME="Supermarine Spitfire" TAG="1"/>
        <KEEPEM TAG="6"/>
        <AIRCRAFT NAME="Supermarine Spitfire" TAG="2"/>
      </SQUADRON>
    </LIST>
  </RET>
  <FALSE/>
  <AIRCRAFT NAME="I-16" TAG="1"/>
  <LIST>
    <SQUADRON>
      <AIRCRAFT NAME="Supermarine Spitfire" TAG="1"/>
      <KEEPEM TAG="6"/>
      <AIRCRAFT NAME="Supermarine Spitfire" TAG="2"/>
    </SQUADRON>
  </LIST>
  <DECK/>
  <ATTACKS/>
</ESAC>
