<TIMING at="register" rule="startup-timeout" msg="Nothing came.">
  <SILENCE/>
</TIMING>
