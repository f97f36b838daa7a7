"""The Squadron dialect: the protocol of the 2007 course."""
