<!-- The man must jump on to g7. -->
<CHEATING game="chess/checkers" rule="illegal-move">
  <POSITION text="8/8/5m2/8/3m4/2M5/8/8 w - - 0 1"/>
  <MOVE text="c3e5"/>
</CHEATING>
