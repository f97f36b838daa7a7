<TIMING at="inform" rule="out-of-order" msg="INFORM wants a boolean.">
  <SQUADRON>
    <AIRCRAFT NAME="Vickers Wellington" TAG="1"/>
    <AIRCRAFT NAME="Vickers Wellington" TAG="2"/>
    <AIRCRAFT NAME="Vickers Wellington" TAG="3"/>
  </SQUADRON>
  <TURN-GET-A-CARD-FROM-DECK/>
</TIMING>
