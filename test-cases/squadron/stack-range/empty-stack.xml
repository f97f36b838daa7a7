<CONTRACT rule="stack-range" msg="There is nothing to take.">
  <SQUADRON>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <AIRCRAFT NAME="Nakajima 97" TAG="1"/>
  </SQUADRON>
  <TURN name="empty-stack">
    <STACK>
      <AIRCRAFT NAME="Hawker Hurricane" TAG="3"/>
    </STACK>
    <STACK/>
    <LIST/>
    <LIST/>
  </TURN>
  <TURN-GET-CARDS-FROM-STACK no="1"/>
  <RET>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <LIST/>
  </RET>
</CONTRACT>
