<CONTRACT rule="stack-range" msg="At least one card.">
  <SQUADRON>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <AIRCRAFT NAME="Nakajima 97" TAG="1"/>
  </SQUADRON>
  <TURN name="zero">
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
  <TURN-GET-CARDS-FROM-STACK no="0"/>
  <RET>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <LIST/>
  </RET>
</CONTRACT>
