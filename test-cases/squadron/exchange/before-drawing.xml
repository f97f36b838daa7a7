<TIMING rule="out-of-order" msg="The draw comes first.">
  <OPTION name="exchange" value="true"/>
  <SQUADRON>
    <AIRCRAFT NAME="Vickers Wellington" TAG="3"/>
    <AIRCRAFT NAME="I-16" TAG="1"/>
  </SQUADRON>
  <TURN name="before-drawing">
    <STACK>
      <AIRCRAFT NAME="Hawker Hurricane" TAG="3"/>
    </STACK>
    <STACK>
      <AIRCRAFT NAME="Savoia Marchetti SM82" TAG="3"/>
      <AIRCRAFT NAME="Nakajima 97" TAG="3"/>
      <AIRCRAFT NAME="Messerschmitt ME-109" TAG="3"/>
    </STACK>
    <LIST/>
    <LIST>
      <SQUADRON>
        <AIRCRAFT NAME="Dornier Do 26" TAG="1"/>
        <KEEPEM TAG="2"/>
        <VICTORY/>
      </SQUADRON>
    </LIST>
    <TABLE>
      <SQUADRON>
        <AIRCRAFT NAME="Vickers Wellington" TAG="1"/>
        <AIRCRAFT NAME="Vickers Wellington" TAG="2"/>
        <KEEPEM TAG="1"/>
      </SQUADRON>
      <SQUADRON>
        <AIRCRAFT NAME="Dornier Do 26" TAG="1"/>
        <KEEPEM TAG="2"/>
        <VICTORY/>
      </SQUADRON>
    </TABLE>
  </TURN>
  <EXCHANGE>
    <AIRCRAFT NAME="Vickers Wellington" TAG="3"/>
    <KEEPEM TAG="1"/>
  </EXCHANGE>
</TIMING>
