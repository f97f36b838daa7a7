<TIMING rule="done-before-draw" msg="The moment is judged before the cards.">
  <SQUADRON>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <AIRCRAFT NAME="Nakajima 97" TAG="1"/>
  </SQUADRON>
  <TURN name="before-its-cards">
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
  <END>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="1"/>
    <LIST/>
  </END>
</TIMING>
