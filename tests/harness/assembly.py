"""Builds programs from assembly text, with no compiler and no bundled library."""

import pytest

from tests.harness.machine_code import run, values
from toolchain.assembler.assemble import assemble
from toolchain.linker.inputs import ObjectInput, read_input
from toolchain.linker.link import link
from toolchain.linker.options import LinkOptions
from toolchain.linker.resolve import resolve
from toolchain.objects.archive import Member, write_archive
from toolchain.objects.object_codec import write_object
from toolchain.support.diagnostics import ToolError


def function(name, body="", binding=".globl", frame=None):
    """A function in a section of its own. `body` may call others, and separates its statements with `;`."""
    usage = f".stack_usage {name}, {frame}" if frame else ""
    return f"""
        .section .text.{name}; {binding} {name}; .type {name}, @function; {usage}
        {name}: ADDI r1, r1, -8; SWI r15, r1, 0
        {body}
        LWI r15, r1, 0; rtsd r15, 8; ADDI r1, r1, 8
        .size {name}, .-{name}
    """


def returning(name, value, binding=".globl"):
    return function(name, f"ADDI r3, r0, {value}", binding)


def calls(*names):
    return "; ".join(f"brlid r15, {name}; NOP" for name in names)


def object_bytes(text):
    return write_object(assemble(text, "test.s"))


def archive_bytes(**members):
    return write_archive([Member(f"{name}.o", object_bytes(text)) for name, text in members.items()])


def archive(name, whole_archive=False, **members):
    return read_input(name, archive_bytes(**members), whole_archive)


def linked(*inputs, **options):
    """Each text becomes an object: a.o, b.o and so on."""
    names = (f"{chr(letter)}.o" for letter in range(ord("a"), ord("z")))
    files = [
        ObjectInput(next(names), assemble(each, "test.s")) if isinstance(each, str) else each
        for each in inputs
    ]
    chosen = LinkOptions(**options)
    return link(resolve(files, chosen), chosen)


def outcome_of(image, **settings):
    outcome = run(image, **settings)
    assert not outcome.fault, outcome.fault.render("trax-sim")
    return outcome


def status_of(*inputs, **options):
    return outcome_of(linked(*inputs, **options).image).status


def printed(image, **settings):
    """The value of each PRINT, as a signed integer."""
    return values(outcome_of(image, **settings).stdout)


def refusal(action, *arguments, **options):
    with pytest.raises(ToolError) as caught:
        action(*arguments, **options)
    return "\n".join(each.render("trax") for each in caught.value.diagnostics)
