<CHEATING rule="squadron-mixed" msg="A wild does not join two types.">
  <SQUADRON>
    <AIRCRAFT NAME="Vickers Wellington" TAG="1"/>
    <AIRCRAFT NAME="Consolidated B-24D" TAG="1"/>
    <KEEPEM TAG="1"/>
    <AIRCRAFT NAME="I-16" TAG="1"/>
  </SQUADRON>
  <TURN name="two-types-and-a-wild">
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
        <AIRCRAFT NAME="Vickers Wellington" TAG="1"/>
        <KEEPEM TAG="1"/>
        <AIRCRAFT NAME="Consolidated B-24D" TAG="1"/>
      </SQUADRON>
    </LIST>
  </RET>
</CHEATING>
