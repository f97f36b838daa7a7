<!-- The pawn that stepped past is taken on the square it crossed. -->
<ESAC game="chess">
  <POSITION text="4k3/3p4/8/4P3/8/8/8/4K3 b - - 0 1"/>
  <MOVE text="d7d5"/>
  <MOVE text="e5d6"/>
  <POSITION text="4k3/8/3P4/8/8/8/8/4K3 b - - 0 2"/>
</ESAC>
