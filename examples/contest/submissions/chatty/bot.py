"""A common first mistake: debug text on stdout, where the referee expects XML."""

print('<REGISTER name="chatty"/>')
input()
print("my hand:", input())
