<TIMING at="register" rule="out-of-order" msg="REGISTER comes first.">
  <TRUE/>
</TIMING>
