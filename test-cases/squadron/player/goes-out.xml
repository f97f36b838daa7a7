<CASE>
  <!-- The stack's card completes the only squadron. -->
  <SQUADRON>
    <AIRCRAFT NAME="Vickers Wellington" TAG="1"/>
    <AIRCRAFT NAME="Vickers Wellington" TAG="2"/>
  </SQUADRON>
  <FALSE/>
  <STACK>
    <AIRCRAFT NAME="Vickers Wellington" TAG="3"/>
  </STACK>
  <LIST/>
  <LIST/>
  <END>
    <FALSE/>
    <LIST>
      <SQUADRON>
        <AIRCRAFT NAME="Vickers Wellington" TAG="1"/>
        <AIRCRAFT NAME="Vickers Wellington" TAG="2"/>
        <AIRCRAFT NAME="Vickers Wellington" TAG="3"/>
      </SQUADRON>
    </LIST>
  </END>
</CASE>
