<CONTRACT rule="bad-shape" msg="An attack is two squadrons.">
  <SQUADRON>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="1"/>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="2"/>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="3"/>
    <AIRCRAFT NAME="I-16" TAG="1"/>
  </SQUADRON>
  <TURN name="attack-without-target">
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
    <LIST/>
    <ATTACK>
      <SQUADRON>
        <AIRCRAFT NAME="Supermarine Spitfire" TAG="1"/>
        <AIRCRAFT NAME="Supermarine Spitfire" TAG="2"/>
        <AIRCRAFT NAME="Supermarine Spitfire" TAG="3"/>
      </SQUADRON>
    </ATTACK>
  </RET>
</CONTRACT>
