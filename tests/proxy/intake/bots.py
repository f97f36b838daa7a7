"""The smallest programs that register, each under a name that shows which one ran."""

import pytest

from referee.proxy.intake import MissingToolchain


def line(name="right"):
    return f"<REGISTER name='{name}'/>"


def python(name="right", before=""):
    return f'{before}\nprint("{line(name)}")\n'


def node(name="right", before=""):
    return f'{before}\nconsole.log("{line(name)}");\n'


def c(name="right", before="", inside=""):
    return f'#include <stdio.h>\n{before}\nint main(void) {{ {inside} puts("{line(name)}"); }}\n'


def java(called, name="right", before="", inside=""):
    main = f'public static void main(String[] a) throws Exception {{ {inside} System.out.println("'
    return f'{before}\npublic class {called} {{ {main}{line(name)}"); }} }}\n'


def needing(builder, *tools):
    for tool in tools:
        try:
            builder._toolchains.require(tool)
        except MissingToolchain as missing:
            pytest.skip(missing.message)
    return builder
