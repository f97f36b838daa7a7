"""Hexwar for people: pictures, moves in words, and why a move is illegal."""
