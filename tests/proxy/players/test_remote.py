import socket
import threading

import pytest

from referee.engine.foul import Foul
from referee.proxy.players.transport.remote import SocketChannel
from tests.launching import ask


@pytest.fixture
def ends():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        bot = socket.create_connection(listener.getsockname(), 30)
        channel = SocketChannel(listener.accept()[0])
    with bot:
        yield channel, bot
    channel.close()


def test_last_words_are_read_before_the_hang_up(ends):
    channel, bot = ends
    bot.sendall(b"bye\n")
    bot.close()
    assert ask(channel) == "bye"
    with pytest.raises(Foul, match="disconnected"):
        ask(channel)


def test_a_bot_that_never_reads_times_out(ends):
    with pytest.raises(Foul, match="timeout"):
        ask(ends[0], bytes(20_000_000), seconds=0.05)


def test_what_did_not_fit_is_sent_while_listening(ends):
    channel, bot = ends
    counter = threading.Thread(target=lambda: bot.sendall(b"%d\n" % len(bot.makefile("rb").read())))
    counter.start()
    channel.send(bytes(20_000_000))
    channel.end_input()
    assert ask(channel) == "20000000"
    counter.join()


def test_the_last_message_arrives_despite_unread_input(ends):
    channel, bot = ends
    bot.sendall(b"unread")
    channel.send(b"<TEND/>")
    assert channel.close() == channel.close() == ""
    assert bot.makefile("rb").read() == b"<TEND/>"
