<CASE>
  <!-- Only the stack can be drawn from. -->
  <SQUADRON>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="1"/>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <AIRCRAFT NAME="Nakajima 97" TAG="1"/>
    <AIRCRAFT NAME="Messerschmitt ME-109" TAG="2"/>
  </SQUADRON>
  <FALSE/>
  <STACK>
    <AIRCRAFT NAME="Vickers Wellington" TAG="1"/>
    <AIRCRAFT NAME="Dornier Do 26" TAG="2"/>
  </STACK>
  <LIST/>
  <LIST/>
  <LEGAL/>
</CASE>
