<!-- The rook moves too, and White loses both rights. -->
<ESAC game="chess">
  <POSITION text="r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"/>
  <MOVE text="e1g1"/>
  <POSITION text="r3k2r/8/8/8/8/8/8/R4RK1 b kq - 1 1"/>
</ESAC>
