<CHEATING rule="attacker-not-fighter" msg="The one aircraft decides the type.">
  <SQUADRON>
    <KEEPEM TAG="1"/>
    <KEEPEM TAG="2"/>
    <AIRCRAFT NAME="Savoia Marchetti SM82" TAG="1"/>
    <AIRCRAFT NAME="I-16" TAG="1"/>
  </SQUADRON>
  <TURN name="wilds-hide-a-bomber">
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
        <AIRCRAFT NAME="Vickers Wellington" TAG="1"/>
        <AIRCRAFT NAME="Vickers Wellington" TAG="2"/>
        <AIRCRAFT NAME="Vickers Wellington" TAG="3"/>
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
        <KEEPEM TAG="1"/>
        <KEEPEM TAG="2"/>
        <AIRCRAFT NAME="Savoia Marchetti SM82" TAG="1"/>
      </SQUADRON>
      <SQUADRON>
        <AIRCRAFT NAME="Vickers Wellington" TAG="1"/>
        <AIRCRAFT NAME="Vickers Wellington" TAG="2"/>
        <AIRCRAFT NAME="Vickers Wellington" TAG="3"/>
      </SQUADRON>
    </ATTACK>
  </RET>
</CHEATING>
