<CHEATING>
  <SQUADRON><AIRCRAFT NAME="I-16" TAG="1"/><AIRCRAFT NAME="Hawker Hurricane" TAG="1"/></SQUADRON>
  <TURN name="returns-a-stranger">
    <STACK><AIRCRAFT NAME="Nakajima 97" TAG="1"/></STACK>
    <STACK><AIRCRAFT NAME="Dornier Do 26" TAG="1"/></STACK>
    <LIST/><LIST/>
  </TURN>
  <TURN-GET-A-CARD-FROM-DECK/>
  <RET><AIRCRAFT NAME="Dornier Do 26" TAG="2"/><LIST/></RET>
</CHEATING>
