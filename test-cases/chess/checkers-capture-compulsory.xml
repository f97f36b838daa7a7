<!-- The man must jump to e5. -->
<CHEATING game="chess/checkers" rule="illegal-move">
  <POSITION text="8/8/8/8/3m4/2M5/8/8 w - - 0 1"/>
  <MOVE text="c3b4"/>
</CHEATING>
