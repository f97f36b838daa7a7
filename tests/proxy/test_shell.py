import sys

from referee.proxy.shell import shell_line


def test_a_command_is_quoted_for_the_users_shell(monkeypatch):
    words = ("test", r"fouls\a.xml", "python bot.py")
    assert shell_line(*words) == r"test 'fouls\a.xml' 'python bot.py'"
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell_line(*words) == r'test fouls\a.xml "python bot.py"'
