/* When each instruction of one thread issues, on both generations of simtrax, as in core/scoreboard.py. */

#define FOR_EACH(name, list) for (const u8 *name = list; *name != NOWHERE; name++)
#define KEEPS_2014(clock) (!IS_SHARED || clock->keeps_2014)

INLINE i64 later(i64 a, i64 b) { return a > b ? a : b; }
INLINE i64 earlier(i64 a, i64 b) { return a < b ? a : b; }

INLINE i64 earliest_issue(const Scoreboard *board, const Op *op, u32 quirks)
{
    i64 now = later(board->now, later(board->ready[op->first_wait], board->ready[op->second_wait]));
    if (quirks & HAS_LISTS)
        FOR_EACH(source, op->waits)
            now = later(now, board->ready[*source]);
    return now;
}

INLINE int is_fatal(const Clock *clock) { return clock->is_held_up || (clock->unready != NONE && !clock->is_lenient); }

static int is_anyone_due(const Scoreboard *board, i64 cycle)
{
    for (u32 each = 0; each < REGISTERS; each++)
        if (board->ready[each] == cycle)
            return 1;
    return 0;
}

INLINE int is_claimed(const Clock *clock, i64 cycle)
{
    const Claim *claim = &clock->claims[(u64)cycle % CLAIM_SLOTS];
    if (RARELY(claim->cycle > cycle))
        return is_anyone_due(&clock->of_2014, cycle);
    return claim->cycle == cycle && clock->of_2014.ready[claim->by] == cycle;
}

/* simtrax 2014 writes one register a cycle. Returns whether the result is held up for too long. */
INLINE int claim_write(Clock *clock, u32 result, i64 due)
{
    i64 cycle = due;
    if (RARELY(clock->of_2014.ready[result] == due))
        return 0;
    while (is_claimed(clock, cycle))
        cycle++;
    clock->of_2014.ready[result] = cycle;
    Claim *claim = &clock->claims[(u64)cycle % CLAIM_SLOTS];
    if (claim->cycle <= cycle)
        *claim = (Claim){ cycle, result };
    return RARELY(cycle - due > MAX_WRITE_DELAY) && (clock->is_held_up = 1);
}

INLINE int write_result(Clock *clock, int is_2014, const Op *op, u32 result, i64 cycle)
{
    if (is_2014)
        return claim_write(clock, result, cycle);
    clock->of_2016.ready[result] = cycle;
    if (IS_SHARED)
        clock->writers[result] = op->pc;
    return 0;
}

INLINE int is_unready(Clock *clock, const Scoreboard *board, u32 source, i64 now)
{
    if (board->ready[source] > now && clock->unready == NONE)
        clock->unready = source;
    return board->ready[source] > now;
}

/* Returns whether the instruction meets a hazard. If that ends the run, it does not issue.
   `at` is a load's address, or the register that an indirect move selects. */
INLINE int issue(Clock *clock, int is_2014, Op *op, u32 quirks, u32 at)
{
    Scoreboard *board = is_2014 ? &clock->of_2014 : &clock->of_2016;
    int is_shared = IS_SHARED && !is_2014; /* then the model of contention has chosen the cycle */
    i64 start = board->now, now = is_shared ? start : earliest_issue(board, op, quirks), latency = op->latency;
    int has_hazard = 0;

    if (is_2014 && quirks & AWAITS_IMMEDIATE)
        now = later(now, board->ready[op->b]);
    if (quirks & LOADS) {
        latency = is_shared ? clock->load_ready - now : load_latency(board, at, now);
        if (!is_2014 && latency > board->l1.latency) {
            clock->misses[op->dest] = (Miss){ now + latency, at, op->pc };
            clock->misses_end = later(clock->misses_end, now + latency);
        }
    }
    if (quirks & READS_INDIRECTLY)
        has_hazard |= is_unready(clock, board, at, now);
    if (quirks & HAS_LISTS && !(is_2014 && quirks & HAS_HOLDER))
        FOR_EACH(source, op->unawaited)
            has_hazard |= is_unready(clock, board, *source, now);
    if (has_hazard && is_fatal(clock))
        return 1;

    if (quirks & WRITES_INDIRECTLY)
        has_hazard |= at != NOWHERE && write_result(clock, is_2014, op, at, now + latency);
    else if (is_2014 && quirks & IS_BEYOND_2014)
        FOR_EACH(result, op->results)
            board->ready[*result] = 0;
    else if (quirks & HAS_LISTS)
        FOR_EACH(result, op->results)
            has_hazard |= write_result(clock, is_2014, op, *result, now + latency);
    else if (!(quirks & HAS_NO_RESULT))
        has_hazard |= write_result(clock, is_2014, op, op->dest, now + latency);
    if (!is_2014) {
        op->runs++;
        op->stalls += now - start;
    }
    board->now = now + 1;
    return has_hazard;
}

INLINE int issue_on_both(Clock *clock, Op *op, u32 quirks, u32 at)
{
    int has_hazard = KEEPS_2014(clock) && issue(clock, 1, op, quirks, at);
    if (RARELY(has_hazard) && is_fatal(clock))
        return 1;
    return has_hazard | issue(clock, 0, op, quirks, at);
}

/* Python calls these four too. */

u32 time_op(Clock *clock, Op *op, u32 at) { return issue_on_both(clock, op, op->quirks, at); }

u32 in_l1(Clock *clock, const Op *op, u32 address)
{
    Scoreboard *board = &clock->of_2016;
    Cache *l1 = IS_SHARED ? clock->shared_l1 : &board->l1;
    return holds(l1, address >> l1->shift, earliest_issue(board, op, op->quirks));
}

/* The address of a missed load of a word that will not have finished when `op` issues, or NONE. */
u32 pending_load(const Clock *clock, const Op *op, u32 address)
{
    i64 now = earliest_issue(&clock->of_2016, op, op->quirks);
    for (u32 each = 0; now < clock->misses_end && each < REGISTERS; each++) {
        const Miss *miss = &clock->misses[each];
        if (miss->address == address && now < miss->cycle && miss->cycle == clock->of_2016.ready[each])
            return miss->pc;
    }
    return NONE;
}

void add_atomically(Clock *clock, u32 address)
{
    if (!IS_SHARED)
        lose_line(&clock->of_2016, address);
    if (KEEPS_2014(clock))
        lose_line(&clock->of_2014, address);
}

/* As `time_op`, compiled once more for each common case. */
INLINE int time_op_quickly(Clock *clock, Op *op, u32 at)
{
    if (!op->quirks)
        return issue_on_both(clock, op, 0, at);
    if (op->quirks == HAS_NO_RESULT)
        return issue_on_both(clock, op, HAS_NO_RESULT, at);
    if (op->quirks == LOADS)
        return issue_on_both(clock, op, LOADS, at);
    return time_op(clock, op, at);
}

static int store(Chip *chip, const Thread *thread, const Op *op, u32 address, u32 bits)
{
    const Clock *clock = thread->clock;
    u32 *words = chip->words, offset = address - chip->frame_start;
    if (!is_plain_store(chip, address, bits))
        return 0;
    if (bits != words[address] && pending_load(clock, op, address) != NONE)
        return 0;
    if (chip->pixel_costs && offset < chip->frame_words) {
        i64 *last = (i64 *)chip->last_pixel_cycles + thread->number;
        ((i64 *)chip->pixel_costs)[offset / CHANNELS] += clock->of_2016.now - *last;
        *last = clock->of_2016.now;
    }
    words[address] = bits;
    return 1;
}

#define STORE(address, bits) store(chip, thread, op, address, bits)
#define ADD_TO_MEMORY(address, bits) \
    (address < word_count && STORE(address, SUM_AT(address, bits)) && (add_atomically(clock, address), 1))
