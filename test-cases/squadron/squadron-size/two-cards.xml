<CHEATING rule="squadron-size" msg="A pair is no squadron.">
  <SQUADRON>
    <AIRCRAFT NAME="Vickers Wellington" TAG="1"/>
    <AIRCRAFT NAME="Vickers Wellington" TAG="2"/>
    <AIRCRAFT NAME="I-16" TAG="1"/>
  </SQUADRON>
  <TURN name="two-cards">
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
        <AIRCRAFT NAME="Vickers Wellington" TAG="2"/>
      </SQUADRON>
    </LIST>
  </RET>
</CHEATING>
