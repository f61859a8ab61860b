/* Runs one thread an instruction at a time, and enters the compiled pieces. */

typedef PIECE(Piece);

/* For `thread->left` instructions, or until Python is needed. */
int run(Chip *restrict chip, Thread *restrict thread)
{
    Op *const ops = chip->ops;
    Word *const r = thread->registers;
    Clock *const clock = thread->clock;
    Place place = thread->place;
    i64 left = thread->left;
    int stop = SPENT;

    while (left > 0 && !stop) {
        if (!IS_TIMED && ops[place.pc].piece && place.branch == NONE) {
            u64 way_out = place.pc;
            thread->left = left;
            while (way_out < MUST_STEP && ops[way_out].piece)
                way_out = ((Piece *)ops[way_out].piece)(chip, thread, r, thread->local, chip->words, way_out);
            place = (Place){ way_out, way_out + 1, NONE };
            left = thread->left;
            if (left <= 0)
                break;
        }

        Op *op = &ops[place.pc];
        Place next = place;
        u32 note = 0;
        if (!execute(chip, thread, r, op, op->kind, &next, &note)) {
            stop = UNUSUAL;
            break;
        }
#if IS_TIMED
        if (RARELY(time_op_quickly(clock, op, note))) {
            thread->culprit = place.pc;
            stop = HAZARD;
            if (is_fatal(clock))
                break;
        }
#else
        op->runs++;
        chip->steps++;
#endif
        if (place.branch != NONE && ops[place.branch].transfer) {
            i64 cycle = IS_TIMED ? clock->of_2016.now : 0;
            log_transfer(chip, thread, ops[place.branch].transfer, place.branch, next.pc, cycle);
        }
        place = next;
        left--;
    }
    thread->place = place;
    thread->left = left;
    return stop;
}
