<!-- A chain is one move, and crowning adds a letter. -->
<ESAC game="chess/checkers">
  <POSITION text="1m6/4m3/8/2m5/1M6/8/8/8 w - - 0 1"/>
  <MOVE text="b4d6,d6f8k"/>
  <POSITION text="1m3K2/8/8/8/8/8/8/8 b - - 0 1"/>
</ESAC>
