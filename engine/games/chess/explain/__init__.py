"""Chess for people: pictures, how pieces move, and why a move is illegal."""
