<CHEATING rule="target-same-alliance" msg="A Soviet fighter attacks American bombers.">
  <SQUADRON>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <AIRCRAFT NAME="I-16" TAG="2"/>
    <AIRCRAFT NAME="I-16" TAG="3"/>
    <AIRCRAFT NAME="Nakajima 97" TAG="1"/>
  </SQUADRON>
  <TURN name="allies-on-allies">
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
        <AIRCRAFT NAME="Consolidated B-24D" TAG="1"/>
        <AIRCRAFT NAME="Consolidated B-24D" TAG="2"/>
        <AIRCRAFT NAME="Consolidated B-24D" TAG="3"/>
      </SQUADRON>
    </LIST>
    <LIST/>
  </TURN>
  <TURN-GET-A-CARD-FROM-DECK/>
  <RET>
    <AIRCRAFT NAME="Nakajima 97" TAG="1"/>
    <LIST/>
    <ATTACK>
      <SQUADRON>
        <AIRCRAFT NAME="I-16" TAG="1"/>
        <AIRCRAFT NAME="I-16" TAG="2"/>
        <AIRCRAFT NAME="I-16" TAG="3"/>
      </SQUADRON>
      <SQUADRON>
        <AIRCRAFT NAME="Consolidated B-24D" TAG="1"/>
        <AIRCRAFT NAME="Consolidated B-24D" TAG="2"/>
        <AIRCRAFT NAME="Consolidated B-24D" TAG="3"/>
      </SQUADRON>
    </ATTACK>
  </RET>
</CHEATING>
