<CHEATING rule="squadron-all-wild" msg="No aircraft at all.">
  <SQUADRON>
    <KEEPEM TAG="1"/>
    <KEEPEM TAG="2"/>
    <KEEPEM TAG="3"/>
    <AIRCRAFT NAME="I-16" TAG="1"/>
  </SQUADRON>
  <TURN name="three-keepems">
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
        <KEEPEM TAG="1"/>
        <KEEPEM TAG="2"/>
        <KEEPEM TAG="3"/>
      </SQUADRON>
    </LIST>
  </RET>
</CHEATING>
