<CASE>
  <!-- Any legal turn with one card. -->
  <SQUADRON>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="1"/>
  </SQUADRON>
  <AIRCRAFT NAME="I-16" TAG="1"/>
  <STACK>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="2"/>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="3"/>
  </STACK>
  <LIST/>
  <LIST/>
  <LEGAL/>
</CASE>
