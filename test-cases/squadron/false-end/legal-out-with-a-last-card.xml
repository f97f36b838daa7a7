<ESAC>
  <!-- The last card goes to the stack. -->
  <SQUADRON>
    <AIRCRAFT NAME="Vickers Wellington" TAG="1"/>
    <AIRCRAFT NAME="Vickers Wellington" TAG="2"/>
    <AIRCRAFT NAME="Vickers Wellington" TAG="3"/>
  </SQUADRON>
  <TURN name="out-with-a-last-card">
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
  <END>
    <AIRCRAFT NAME="Hawker Hurricane" TAG="3"/>
    <LIST>
      <SQUADRON>
        <AIRCRAFT NAME="Vickers Wellington" TAG="1"/>
        <AIRCRAFT NAME="Vickers Wellington" TAG="2"/>
        <AIRCRAFT NAME="Vickers Wellington" TAG="3"/>
      </SQUADRON>
    </LIST>
  </END>
  <TRUE/>
  <AIRCRAFT NAME="Hawker Hurricane" TAG="3"/>
  <LIST>
    <SQUADRON>
      <AIRCRAFT NAME="Vickers Wellington" TAG="1"/>
      <AIRCRAFT NAME="Vickers Wellington" TAG="2"/>
      <AIRCRAFT NAME="Vickers Wellington" TAG="3"/>
    </SQUADRON>
  </LIST>
  <DECK/>
  <ATTACKS/>
</ESAC>
