/* Runs a thread an instruction at a time, as core/interpreter.py does, and enters the compiled pieces. */

typedef PIECE(Piece);

/* For `thread->left` instructions, or until Python is needed. The model of contention takes them singly. */
#if IS_SHARED
INLINE
#endif
int run(Chip *restrict chip, Thread *restrict thread)
{
    Op *const ops = chip->ops;
    Word *const r = thread->registers;
    u8 *const local = thread->local;
    u32 *const words = chip->words;
    Clock *const clock = thread->clock;
    const u32 word_count = chip->word_count;
    u32 pc = thread->pc, next_pc = thread->next_pc, branch = thread->branch;
    i64 left = IS_SHARED ? 1 : thread->left;
    int stop = SPENT;

    while (left > 0) {
        if (!IS_TIMED && ops[pc].piece && branch == NONE) {
            u64 way_out = pc;
            thread->left = left;
            while (way_out < MUST_STEP && ops[way_out].piece)
                way_out = ((Piece *)ops[way_out].piece)(chip, thread, r, local, words, way_out);
            pc = way_out, next_pc = pc + 1, left = thread->left;
            if (left <= 0)
                break;
        }

        Op *op = &ops[pc];
        u32 old_stack = r[STACK_POINTER].u, at = 0, taken, target;
        /* Where the thread will be once the instruction has finished. */
        u32 new_pc = next_pc, new_next_pc = next_pc + 1, new_branch = NONE;

        switch (op->kind) {
        CASES
        default:
            goto unusual;
        }
        if (RARELY(op->moves_stack))
            CHECK_STACK(old_stack, goto unusual;)
        goto finish;

    delayed_branch:
        if (RARELY(branch != NONE || taken & (target >= chip->code_size) || LOG_IS_FULL))
            goto unusual;
        if (op->transfer == CALL)
            r[op->a].u = next_pc;
        if (!IS_TIMED && op->is_computed && taken)
            ops[target].is_entry = 1;
        new_branch = pc;
        new_next_pc = taken ? target : new_next_pc;
        goto finish;

    branch:
        if (RARELY(branch != NONE || taken & (target >= chip->code_size)))
            goto unusual;
        if (taken)
            new_pc = target, new_next_pc = target + 1;

    finish:
#if IS_TIMED
        if (RARELY(time_op_quickly(clock, op, at))) {
            thread->culprit = pc;
            stop = HAZARD;
            if (is_fatal(clock))
                break;
        }
#else
        op->runs++;
        chip->steps++;
#endif
        if (IS_SHARED ? ops[branch < chip->code_size ? branch : chip->code_size].transfer : branch != NONE && ops[branch].transfer)
            log_transfer(chip, thread, ops[branch].transfer, branch, new_pc, IS_TIMED ? clock->of_2016.now : 0);
        pc = new_pc, next_pc = new_next_pc, branch = new_branch;
        left--;
        if (stop)
            break;
        continue;

    unusual:
        stop = UNUSUAL;
        break;
    }
    thread->pc = pc, thread->next_pc = next_pc, thread->branch = branch;
    thread->left = left;
    return stop;
}
