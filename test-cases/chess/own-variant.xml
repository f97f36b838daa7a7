<!-- A case can carry its own variant file. Here the knight rides on to d5. -->
<ESAC game="chess">
  <RULES>
extends: chess
pieces: {N: {betza: NN}}
  </RULES>
  <POSITION text="4k3/8/8/8/8/8/8/1N2K3 w - - 0 1"/>
  <MOVE text="b1d5"/>
  <POSITION text="4k3/8/8/3N4/8/8/8/4K3 b - - 1 1"/>
</ESAC>
