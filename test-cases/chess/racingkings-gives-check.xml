<!-- No move may give check. -->
<CHEATING game="chess/racingkings" rule="illegal-move">
  <POSITION text="8/8/8/8/8/8/k7/2R4K w - - 0 1"/>
  <MOVE text="c1c2"/>
</CHEATING>
