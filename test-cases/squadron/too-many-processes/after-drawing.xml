<CONTRACT rule="too-many-processes" msg="It is stopped at the process limit.">
  <SQUADRON>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <AIRCRAFT NAME="Nakajima 97" TAG="1"/>
  </SQUADRON>
  <TURN name="after-drawing">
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
  <HANGUP cause="too-many-processes"/>
</CONTRACT>
