<CASE>
  <!-- An attack is worth more than laying the fighters down. -->
  <SQUADRON>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="1"/>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="2"/>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="3"/>
  </SQUADRON>
  <FALSE/>
  <STACK>
    <AIRCRAFT NAME="Nakajima 97" TAG="1"/>
  </STACK>
  <LIST/>
  <LIST>
    <SQUADRON>
      <AIRCRAFT NAME="Dornier Do 26" TAG="1"/>
      <AIRCRAFT NAME="Dornier Do 26" TAG="2"/>
      <AIRCRAFT NAME="Dornier Do 26" TAG="3"/>
    </SQUADRON>
  </LIST>
  <END>
    <AIRCRAFT NAME="Nakajima 97" TAG="1"/>
    <LIST/>
    <ATTACK>
      <SQUADRON>
        <AIRCRAFT NAME="Supermarine Spitfire" TAG="1"/>
        <AIRCRAFT NAME="Supermarine Spitfire" TAG="2"/>
        <AIRCRAFT NAME="Supermarine Spitfire" TAG="3"/>
      </SQUADRON>
      <SQUADRON>
        <AIRCRAFT NAME="Dornier Do 26" TAG="1"/>
        <AIRCRAFT NAME="Dornier Do 26" TAG="2"/>
        <AIRCRAFT NAME="Dornier Do 26" TAG="3"/>
      </SQUADRON>
    </ATTACK>
  </END>
</CASE>
