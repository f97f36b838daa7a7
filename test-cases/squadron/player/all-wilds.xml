<CASE>
  <!-- Any legal turn with a hand of wilds. -->
  <SQUADRON>
    <KEEPEM TAG="1"/>
    <KEEPEM TAG="2"/>
    <KEEPEM TAG="3"/>
    <KEEPEM TAG="4"/>
    <KEEPEM TAG="5"/>
    <KEEPEM TAG="6"/>
    <VICTORY/>
  </SQUADRON>
  <AIRCRAFT NAME="I-16" TAG="1"/>
  <STACK>
    <AIRCRAFT NAME="Nakajima 97" TAG="1"/>
  </STACK>
  <LIST/>
  <LIST/>
  <LEGAL/>
</CASE>
