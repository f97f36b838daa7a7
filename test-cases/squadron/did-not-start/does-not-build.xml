<CONTRACT at="register" rule="did-not-start" msg="There is no program to run.">
  <HANGUP cause="did-not-start"/>
</CONTRACT>
