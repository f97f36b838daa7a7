<ESAC>
  <!-- Fighters need not attack. -->
  <SQUADRON>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="1"/>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="2"/>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="3"/>
    <AIRCRAFT NAME="I-16" TAG="1"/>
  </SQUADRON>
  <TURN name="fighters-hold-back">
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
        <AIRCRAFT NAME="Dornier Do 26" TAG="2"/>
        <AIRCRAFT NAME="Dornier Do 26" TAG="3"/>
      </SQUADRON>
    </LIST>
  </TURN>
  <TURN-GET-A-CARD-FROM-DECK/>
  <RET>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <LIST>
      <SQUADRON>
        <AIRCRAFT NAME="Supermarine Spitfire" TAG="1"/>
        <AIRCRAFT NAME="Supermarine Spitfire" TAG="2"/>
        <AIRCRAFT NAME="Supermarine Spitfire" TAG="3"/>
      </SQUADRON>
    </LIST>
  </RET>
  <FALSE/>
  <AIRCRAFT NAME="I-16" TAG="1"/>
  <LIST>
    <SQUADRON>
      <AIRCRAFT NAME="Supermarine Spitfire" TAG="1"/>
      <AIRCRAFT NAME="Supermarine Spitfire" TAG="2"/>
      <AIRCRAFT NAME="Supermarine Spitfire" TAG="3"/>
    </SQUADRON>
  </LIST>
  <DECK/>
  <ATTACKS/>
</ESAC>
