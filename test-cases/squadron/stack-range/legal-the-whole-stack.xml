<ESAC>
  <!-- All three may be taken. -->
  <SQUADRON>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <AIRCRAFT NAME="Nakajima 97" TAG="1"/>
  </SQUADRON>
  <TURN name="the-whole-stack">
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
  <TURN-GET-CARDS-FROM-STACK no="3"/>
  <RET>
    <AIRCRAFT NAME="Messerschmitt ME-109" TAG="3"/>
    <LIST/>
  </RET>
  <FALSE/>
  <AIRCRAFT NAME="Messerschmitt ME-109" TAG="3"/>
  <LIST/>
  <STACK NO="3"/>
  <ATTACKS/>
</ESAC>
