<ESAC>
  <SQUADRON><KEEPEM TAG="1"/><KEEPEM TAG="2"/></SQUADRON>
  <TURN name="goes-out-with-wilds">
    <STACK><AIRCRAFT NAME="Nakajima 97" TAG="1"/></STACK>
    <STACK><AIRCRAFT NAME="Hawker Hurricane" TAG="1"/></STACK>
    <LIST/><LIST/>
  </TURN>
  <TURN-GET-CARDS-FROM-STACK no="1"/>
  <END><FALSE/><LIST><SQUADRON><AIRCRAFT NAME="Hawker Hurricane" TAG="1"/><KEEPEM TAG="1"/><KEEPEM TAG="2"/></SQUADRON></LIST></END>
  <TRUE/>
  <FALSE/>
  <LIST><SQUADRON><AIRCRAFT NAME="Hawker Hurricane" TAG="1"/><KEEPEM TAG="1"/><KEEPEM TAG="2"/></SQUADRON></LIST>
  <STACK NO="1"/>
  <ATTACKS/>
</ESAC>
