/* Does one instruction's work, as core/interpreter.py does. */

/* Without a branch, which the host could not predict. */
INLINE u32 choose(u32 condition, u32 a, u32 b) { return b ^ ((a ^ b) & -condition); }

/* Moves `place` on, or returns 0 before any effect if Python must run the instruction.
   `note` gets a load's address, or the register that an indirect move selects. */
INLINE int execute(Chip *chip, Thread *thread, Word *r, Op *op, u32 kind, Place *place, u32 *note)
{
    u8 *const local = thread->local;
    u32 *const words = chip->words;
    Clock *const clock = thread->clock;
    const Place old = *place;
    const u32 next_pc = old.next_pc, word_count = chip->word_count;
    u32 old_stack = r[STACK_POINTER].u, at = 0, taken, target;

    switch (kind) {
    CASES
    default:
        return 0;
    }
    if (RARELY(op->moves_stack))
        CHECK_STACK(old_stack, return 0;)
    *place = (Place){ next_pc, next_pc + 1, NONE };
    *note = at;
    return 1;

delayed_branch:
    if (RARELY(old.branch != NONE || taken & (target >= chip->code_size) || LOG_IS_FULL))
        return 0;
    if (RARELY(op->transfer == CALL))
        r[op->a].u = next_pc;
    if (!IS_TIMED && op->is_computed && taken)
        ((Op *)chip->ops)[target].is_entry = 1;
    *place = (Place){ next_pc, choose(taken, target, next_pc + 1), old.pc };
    return 1;

branch:
    if (RARELY(old.branch != NONE || taken & (target >= chip->code_size)))
        return 0;
    target = choose(taken, target, next_pc);
    *place = (Place){ target, target + 1, NONE };
    return 1;
}
