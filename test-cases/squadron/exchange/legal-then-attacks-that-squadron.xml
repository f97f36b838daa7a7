<ESAC>
  <!-- The target is named as it was offered. -->
  <OPTION name="exchange" value="true"/>
  <SQUADRON>
    <AIRCRAFT NAME="Dornier Do 26" TAG="2"/>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="1"/>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="2"/>
    <AIRCRAFT NAME="I-16" TAG="1"/>
  </SQUADRON>
  <TURN name="then-attacks-that-squadron">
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
  <TURN-GET-A-CARD-FROM-DECK/>
  <EXCHANGE>
    <AIRCRAFT NAME="Dornier Do 26" TAG="2"/>
    <VICTORY/>
  </EXCHANGE>
  <RET>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <LIST/>
    <ATTACK>
      <SQUADRON>
        <AIRCRAFT NAME="Supermarine Spitfire" TAG="1"/>
        <AIRCRAFT NAME="Supermarine Spitfire" TAG="2"/>
        <VICTORY/>
      </SQUADRON>
      <SQUADRON>
        <AIRCRAFT NAME="Dornier Do 26" TAG="1"/>
        <KEEPEM TAG="2"/>
        <VICTORY/>
      </SQUADRON>
    </ATTACK>
  </RET>
  <FALSE/>
  <AIRCRAFT NAME="I-16" TAG="1"/>
  <LIST/>
  <DECK/>
  <ATTACKS>
    <ATTACK>
      <SQUADRON>
        <AIRCRAFT NAME="Supermarine Spitfire" TAG="1"/>
        <AIRCRAFT NAME="Supermarine Spitfire" TAG="2"/>
        <VICTORY/>
      </SQUADRON>
      <SQUADRON>
        <AIRCRAFT NAME="Dornier Do 26" TAG="1"/>
        <KEEPEM TAG="2"/>
        <AIRCRAFT NAME="Dornier Do 26" TAG="2"/>
      </SQUADRON>
    </ATTACK>
  </ATTACKS>
</ESAC>
