<CONTRACT rule="stack-range" msg="Not a number.">
  <SQUADRON>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <AIRCRAFT NAME="Nakajima 97" TAG="1"/>
  </SQUADRON>
  <TURN name="a-word">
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
  <TURN-GET-CARDS-FROM-STACK no="two"/>
  <RET>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <LIST/>
  </RET>
</CONTRACT>
