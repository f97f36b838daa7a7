<ESAC>
  <!-- Every card is in a squadron. -->
  <SQUADRON>
    <AIRCRAFT NAME="Hawker Hurricane" TAG="1"/>
    <AIRCRAFT NAME="Hawker Hurricane" TAG="2"/>
  </SQUADRON>
  <TURN name="out-with-no-card">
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
    <FALSE/>
    <LIST>
      <SQUADRON>
        <AIRCRAFT NAME="Hawker Hurricane" TAG="1"/>
        <AIRCRAFT NAME="Hawker Hurricane" TAG="2"/>
        <AIRCRAFT NAME="Hawker Hurricane" TAG="3"/>
      </SQUADRON>
    </LIST>
  </END>
  <TRUE/>
  <FALSE/>
  <LIST>
    <SQUADRON>
      <AIRCRAFT NAME="Hawker Hurricane" TAG="1"/>
      <AIRCRAFT NAME="Hawker Hurricane" TAG="2"/>
      <AIRCRAFT NAME="Hawker Hurricane" TAG="3"/>
    </SQUADRON>
  </LIST>
  <DECK/>
  <ATTACKS/>
</ESAC>
