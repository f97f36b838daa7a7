<!-- A pawn may become a knight. -->
<ESAC game="chess">
  <POSITION text="1r2k3/P7/8/8/8/8/7P/4K3 w - - 0 1"/>
  <MOVE text="a7b8n"/>
  <POSITION text="1N2k3/8/8/8/8/8/7P/4K3 b - - 0 1"/>
</ESAC>
