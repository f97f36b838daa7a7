"""The rules of the protocol that hold in every game."""

from referee.engine.foul import Kind, Rule

_TIMING, _CONTRACT = Kind.TIMING, Kind.CONTRACT

TIMEOUT = Rule("timeout", _TIMING, "does not answer within the time limit")
STARTUP_TIMEOUT = Rule("startup-timeout", _TIMING, "does not register within the start-up limit")
OUT_OF_ORDER = Rule("out-of-order", _TIMING, "sends a message that belongs to another moment")
MALFORMED_XML = Rule("malformed-xml", _CONTRACT, "sends something that is not well-formed XML")
TOO_LARGE = Rule("too-large", _CONTRACT, "sends a message over 64 KiB or nested over 16 deep")
UNKNOWN_MESSAGE = Rule("unknown-message", _CONTRACT, "sends an element that is not a message")
BAD_SHAPE = Rule("bad-shape", _CONTRACT, "sends a message whose parts do not fit the grammar")
DISCONNECTED = Rule("disconnected", _CONTRACT, "closes its connection before the match ends")
CRASHED = Rule("crashed", _CONTRACT, "exits before the match ends")
OUT_OF_MEMORY = Rule("out-of-memory", _CONTRACT, "uses more memory than the limit")
TOO_MANY_PROCESSES = Rule("too-many-processes", _CONTRACT, "starts more processes than the limit")
OUT_OF_DISK = Rule("out-of-disk", _CONTRACT, "writes more to its scratch folder than the limit")
DID_NOT_START = Rule("did-not-start", _CONTRACT, "cannot be unpacked, built or started")

# The ways in which a connection can end, which a case writes as <HANGUP cause="…"/>.
ENDINGS = (DISCONNECTED, CRASHED, OUT_OF_MEMORY, TOO_MANY_PROCESSES, OUT_OF_DISK, DID_NOT_START)
PROTOCOL_RULES = (
    TIMEOUT,
    STARTUP_TIMEOUT,
    OUT_OF_ORDER,
    MALFORMED_XML,
    TOO_LARGE,
    UNKNOWN_MESSAGE,
    BAD_SHAPE,
    *ENDINGS,
)
