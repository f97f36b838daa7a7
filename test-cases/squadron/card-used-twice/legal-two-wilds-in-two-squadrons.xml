<ESAC>
  <!-- Each squadron has its own wild. -->
  <SQUADRON>
    <AIRCRAFT NAME="Vickers Wellington" TAG="1"/>
    <AIRCRAFT NAME="Vickers Wellington" TAG="2"/>
    <AIRCRAFT NAME="Messerschmitt ME-109" TAG="1"/>
    <AIRCRAFT NAME="Messerschmitt ME-109" TAG="2"/>
    <KEEPEM TAG="1"/>
    <KEEPEM TAG="2"/>
    <AIRCRAFT NAME="I-16" TAG="1"/>
  </SQUADRON>
  <TURN name="two-wilds-in-two-squadrons">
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
  <TURN-GET-A-CARD-FROM-DECK/>
  <RET>
    <AIRCRAFT NAME="I-16" TAG="1"/>
    <LIST>
      <SQUADRON>
        <AIRCRAFT NAME="Vickers Wellington" TAG="1"/>
        <AIRCRAFT NAME="Vickers Wellington" TAG="2"/>
        <KEEPEM TAG="1"/>
      </SQUADRON>
      <SQUADRON>
        <AIRCRAFT NAME="Messerschmitt ME-109" TAG="1"/>
        <AIRCRAFT NAME="Messerschmitt ME-109" TAG="2"/>
        <KEEPEM TAG="2"/>
      </SQUADRON>
    </LIST>
  </RET>
  <FALSE/>
  <AIRCRAFT NAME="I-16" TAG="1"/>
  <LIST>
    <SQUADRON>
      <AIRCRAFT NAME="Vickers Wellington" TAG="1"/>
      <AIRCRAFT NAME="Vickers Wellington" TAG="2"/>
      <KEEPEM TAG="1"/>
    </SQUADRON>
    <SQUADRON>
      <AIRCRAFT NAME="Messerschmitt ME-109" TAG="1"/>
      <AIRCRAFT NAME="Messerschmitt ME-109" TAG="2"/>
      <KEEPEM TAG="2"/>
    </SQUADRON>
  </LIST>
  <DECK/>
  <ATTACKS/>
</ESAC>
