<CONTRACT at="hand" rule="hand-refused" msg="A hand cannot be refused.">
  <SQUADRON>
    <AIRCRAFT NAME="Vickers Wellington" TAG="1"/>
    <AIRCRAFT NAME="Vickers Wellington" TAG="2"/>
    <AIRCRAFT NAME="Vickers Wellington" TAG="3"/>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="1"/>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="2"/>
    <AIRCRAFT NAME="Supermarine Spitfire" TAG="3"/>
    <VICTORY/>
  </SQUADRON>
  <FALSE/>
</CONTRACT>
