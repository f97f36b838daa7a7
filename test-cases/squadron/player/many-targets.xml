<CASE>
  <!-- Any legal turn among four targets. -->
  <SQUADRON>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="1"/>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="2"/>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="3"/>
    <AIRCRAFT NAME="Messerschmitt ME-109" TAG="1"/>
    <AIRCRAFT NAME="Messerschmitt ME-109" TAG="2"/>
    <VICTORY/>
    <AIRCRAFT NAME="I-16" TAG="1"/>
  </SQUADRON>
  <AIRCRAFT NAME="Nakajima 97" TAG="1"/>
  <STACK>
    <AIRCRAFT NAME="Hawker Hurricane" TAG="1"/>
  </STACK>
  <LIST>
    <SQUADRON>
      <AIRCRAFT NAME="Vickers Wellington" TAG="1"/>
      <AIRCRAFT NAME="Vickers Wellington" TAG="2"/>
      <AIRCRAFT NAME="Vickers Wellington" TAG="3"/>
    </SQUADRON>
    <SQUADRON>
      <AIRCRAFT NAME="Consolidated B-24D" TAG="1"/>
      <KEEPEM TAG="1"/>
      <KEEPEM TAG="2"/>
    </SQUADRON>
  </LIST>
  <LIST>
    <SQUADRON>
      <AIRCRAFT NAME="Dornier Do 26" TAG="1"/>
      <AIRCRAFT NAME="Dornier Do 26" TAG="2"/>
      <AIRCRAFT NAME="Dornier Do 26" TAG="3"/>
    </SQUADRON>
    <SQUADRON>
      <AIRCRAFT NAME="Savoia Marchetti SM82" TAG="1"/>
      <AIRCRAFT NAME="Savoia Marchetti SM82" TAG="2"/>
      <AIRCRAFT NAME="Savoia Marchetti SM82" TAG="3"/>
    </SQUADRON>
  </LIST>
  <LEGAL/>
</CASE>
