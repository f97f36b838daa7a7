<TIMING rule="second-draw" msg="One draw a turn.">
  <SQUADRON>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <AIRCRAFT NAME="Nakajima 97" TAG="1"/>
  </SQUADRON>
  <TURN name="deck-twice">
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
  <RET>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <LIST/>
  </RET>
  <TURN-GET-A-CARD-FROM-DECK/>
  <TURN-GET-A-CARD-FROM-DECK/>
</TIMING>
