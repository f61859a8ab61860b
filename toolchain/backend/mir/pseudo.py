"""The operations that stand for instructions until assembly is written. Their rows have no opcode."""

from toolchain.target.instruction import Instruction

ENTER = Instruction(-1, ".enter", "", "defines the return address, then the arguments")
CALL = Instruction(-1, ".call", "", "uses the arguments, then an indirect callee", flow="call")
TAIL_CALL = Instruction(-1, ".tail-call", "", "uses the return address, then the arguments", flow="return")
RETURN = Instruction(-1, ".return", "", "uses the return address, then the results", flow="return")
ASM = Instruction(-1, ".asm", "", "uses the inputs of inline assembly, and defines its outputs")
# These also stand for parallel moves between their virtual registers and fixed ones.
TRANSFERS = frozenset({ENTER, CALL, TAIL_CALL, RETURN, ASM})

JUMP = Instruction(-1, ".jump", "", "goes to the block's one target", flow="jump")
TABLE = Instruction(
    -1, ".table", "ri", "goes to a, in a jump table with an entry for each target", flow="jump"
)
WAIT = Instruction(-1, ".wait", "rr", "reads two registers, only to wait for them", is_ordered=True)
