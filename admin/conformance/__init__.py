"""What every game must do, as `referee check-game` tries it."""
