import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.engine.foul import Foul
from referee.proxy.protocol.framing import MAX_BYTES, Framer


def frame(*pieces):
    """The messages, then the foul if there is one."""
    framer, found = Framer(), []
    try:
        for piece in pieces:
            framer.feed(piece)
            while message := framer.next():
                found.append((message.node.tag, message.node.attributes, message.raw))
        if foul := framer.stray_text():
            raise foul
    except Foul as foul:
        found.append((foul.rule, foul.message, foul.evidence))
    return found


STREAMS = {
    b"<A/><b></b>\n<C\r\n x='1'\r\n/>": ["A", "B", "C"],
    "\ufeff<?xml version='1.0'?>\r\n<A n='Zoë >'/>\r\n\ufeff<?xml version='1.0'?><B/>".encode(): [
        "A",
        "B",
    ],
    b"<!-- <X> --><A><!-- </A> --><![CDATA[</A>]]>\n<B/>\n</A><!-- c -->\n": ["A"],
    b'<A xmlns="urn:x"/>\n': ["A"],
    b"<A/>my hand: [1, 2]\n<B/>": ["A", "malformed-xml"],
    b"no newline": ["malformed-xml"],
    b"<__main__.Card object at 0x7f>\n": ["malformed-xml"],
    b"<A><B></A>": ["malformed-xml"],
    b"</A>": ["malformed-xml"],
    b"<A x='1/>\n<B/>": ["malformed-xml"],
    b"<A x='\xe9'/>\n": ["malformed-xml"],
    b"<A>&undefined;</A>\n": ["malformed-xml"],
    b"<![CDATA[x]]>\n": ["malformed-xml"],
    b"<!DOCTYPE A [<!ENTITY e SYSTEM 'file:///none'>]><A>&e;</A>\n": ["malformed-xml"],
    b"<A>" * 16 + b"</A>" * 16 + b"\n": ["A"],
    b"<A>" * 17 + b"</A>" * 17 + b"\n": ["too-large"],
}


@pytest.mark.parametrize(("stream", "expected"), STREAMS.items())
def test_a_stream_cut_at_any_byte_is_judged_the_same(stream, expected):
    whole = frame(stream)
    assert [each[0] for each in whole] == expected
    for cut in range(len(stream)):
        assert frame(stream[:cut], stream[cut:]) == whole
    assert frame(*(bytes([byte]) for byte in stream)) == whole


BITS = [b"<", b">", b"</", b"/>", b"A", b"<A>", b"</A>", b"<A/>", b" x=", b"'", b'"', b"\n", b"\r"]
BITS += [
    b"<!--",
    b"-->",
    b"<?",
    b"?>",
    b"<![CDATA[",
    b"]]>",
    b"<!",
    b"\xef\xbb\xbf",
    b"\xff",
    b"&",
    b"\0",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(BITS), max_size=14))
def test_any_bytes_give_one_verdict(bits):
    stream = b"".join(bits)
    assert frame(stream) == frame(*bits) == frame(*(bytes([byte]) for byte in stream))


@pytest.mark.parametrize(("extra", "expected"), [(0, "A"), (1, "too-large")])
def test_the_size_limit_is_exact(extra, expected):
    message = b"<A>" + b"x" * (MAX_BYTES - 7 + extra) + b"</A>"
    assert frame(b"<B/>\r\n" + message + b"\n")[1][0] == expected
    assert frame(b"<B/>\r\n" + message[:9], message[9:])[1][0] == expected


@pytest.mark.parametrize(
    ("start", "more"),
    [(b"<RET>", b"x"), (b"", b" "), (b"<!--", b"x"), (b"", b"<!---->"), (b"<A x='", b"x")],
)
def test_endless_input_is_cut_off_with_flat_memory(start, more):
    framer = Framer()
    framer.feed(start)
    with pytest.raises(Foul, match="too-large") as caught:
        for _ in range(100):
            framer.feed(more * 1000)
            assert framer.next() is None
            assert len(framer.unfinished()) <= MAX_BYTES
    assert frame(caught.value.evidence)[0][0] == "too-large"


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
def test_another_encoding_is_named_as_the_cause(encoding):
    framer = Framer()
    framer.feed('<REGISTER name="Zoë"/>\n'.encode(encoding))
    with pytest.raises(Foul, match="UTF-8"):
        framer.next()
