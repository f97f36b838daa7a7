"""The games of OpenSpiel, as `openspiel/NAME`. They need the extra `openspiel`."""
