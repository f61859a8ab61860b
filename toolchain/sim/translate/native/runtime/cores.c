/* The model of contention, as in timing/cores.py. It stops whenever Python is needed, and goes on from there.

   Each attempt is another thread's, so the host cannot predict a branch that depends on the instruction, and on a
   large chip has none of that thread's state in its caches. The usual path avoids such branches, and looks ahead. */

#define THREADS_THAT_FIT 300 /* in the host's caches */

/* A bank numbers its fetches from the start of the run, so it needs no clearing. All cores use the same counters. */
INLINE int fetch(i64 *bank, i64 first_fetch)
{
    i64 number = later(*bank, first_fetch);
    *bank = number + 1;
    return number < first_fetch + FETCHES_A_CYCLE;
}

/* The first source that is not ready, or NOWHERE. */
INLINE u32 unready_source(const i64 *ready, const Op *op, i64 now)
{
    if (RARELY(ready[op->first_wait] > now))
        return op->first_wait;
    if (RARELY(ready[op->second_wait] > now))
        return op->second_wait;
    if (RARELY(op->quirks & HAS_LISTS))
        FOR_EACH(source, op->waits)
            if (ready[*source] > now)
                return *source;
    return NOWHERE;
}

INLINE Set *set_in(const Model *model, const Core *core, i64 cycle)
{
    return (Set *)core->sets + (model->sets == 1 ? 0 : (cycle + 1) % model->sets);
}

static int try_store(Model *model, Core *core, Context *context, Op *op, u32 address)
{
    context->l1_bank = bank_of(&core->l1, address);
    context->l2_bank = bank_of(core->l2, address);
    int may = may_store(&core->l1, core->l2, context->l1_bank, context->l2_bank, model->now);
    if (may)
        accept_store(&core->l1, core->l2, context->l1_bank, context->l2_bank, model->now);
    if (may == context->awaits_store)
        toggle_sleep(model, core, set_in(model, core, model->now), context, op);
    return may;
}

static int is_taken(const Chip *chip, u32 global) { return global < GLOBALS && GLOBAL(global); }

static __attribute__((noinline)) int meet_rare_need(const Chip *chip, Model *model, Core *core, Context *context, Op *op)
{
    const Word *r = context->thread.registers;
    SharedCache *l1 = &core->l1;
    u32 *second_slots = (u32 *)model->free_slots + op->second_unit;
    switch (op->need) {
    case NEED_STORE:
        return try_store(model, core, context, op, r[op->a].u + op->c);
    case NEED_ADDITION:
        return add_shared(l1, core->l2, r[op->a].u + op->c, model->now);
    case NEED_PROBE:
        return has_bank(l1, bank_of(l1, r[op->b].u + op->c), model->now);
    case NEED_BARRIER:
        return !is_taken(chip, op->a == BY_HOLDER ? r[op->b].u : op->a);
    case NEED_LOCK:
        return !is_taken(chip, r[op->a].u);
    case NEED_SECOND_SLOT:
        return *second_slots && (*second_slots)--;
    default:
        return *second_slots != 0;
    }
}

/* Of a thread that has not issued in this turn, and so may go first in the next. */
INLINE int fall_behind(Model *model, const Context *context)
{
    model->least_rank = earlier(model->least_rank, rank_of(context));
    model->lag += model->now - context->last_issue;
    return SPENT;
}

INLINE int refuse(Model *model, Core *core, const Context *context, Op *op)
{
    core->counts.resource_conflicts++;
    op->conflicts++;
    return fall_behind(model, context);
}

static int leave_to_python(Model *model, Context *context, const Op *op, i64 result_cycle)
{
    ((Clock *)context->thread.clock)->load_ready = result_cycle;
    if (op->is_work || op->is_idle)
        context->last_issue = model->now;
    else
        fall_behind(model, context); /* a HALT never issues */
    return UNUSUAL;
}

/* What an attempt reads of its thread and its instruction. A host may hold a load back until it knows the address
   of each earlier store, so these are all read before the first. */
typedef struct {
    Clock *clock;
    Word *registers;
    i64 *icache_bank;
    u32 *slots;
    u32 kind, dest;
} Reads;

INLINE int issue_held(Chip *chip, Model *model, Core *core, Context *context, Op *op, Reads reads, i64 now, i64 result_cycle)
{
    Thread *thread = &context->thread;
    Clock *clock = reads.clock;
    const Place place = thread->place;
    Place next = place;
    u32 note = 0;
    int stop = SPENT;

    if (RARELY(!model->left))
        return PAST_LIMIT;
    core->counts.issues += op->is_work;
    core->counts.idle_issues += op->is_idle;
    context->is_holding = 0;
    clock->of_2016.now = now;
    if (RARELY(context->is_watched) || !execute(chip, thread, reads.registers, op, reads.kind, &next, &note))
        return leave_to_python(model, context, op, result_cycle);
    context->last_issue = now;

    int is_miss = result_cycle > now + op->latency; /* which the scoreboard remembers */
    if (RARELY(op->quirks & (READS_INDIRECTLY | WRITES_INDIRECTLY | HAS_LISTS) || is_miss || context->keeps_2014)) {
        clock->load_ready = result_cycle;
        if (time_op(clock, op, note)) {
            thread->culprit = place.pc;
            stop = HAZARD;
            if (is_fatal(clock))
                return stop;
        }
    } else {
        clock->of_2016.ready[reads.dest] = result_cycle;
        clock->writers[reads.dest] = place.pc;
        clock->of_2016.now = now + 1;
        op->runs++;
    }
    if (RARELY(context->transfer))
        log_transfer(chip, thread, context->transfer, place.branch, next.pc, now + 1);
    context->transfer = op->transfer;
    thread->place = next;
    context->executed++;
    model->left--;
    return stop;
}

INLINE int attempt(Chip *chip, Model *model, Core *core, Context *context, Op *op, i64 now, i64 first_fetch)
{
    if (RARELY(context->has_halted)) {
        core->counts.halted++;
        return fall_behind(model, context);
    }
    if (RARELY(context->awaits_store) && !may_store(&core->l1, core->l2, context->l1_bank, context->l2_bank, now))
        return refuse(model, core, context, op);
    if (RARELY(!op->is_decoded))
        return UNDECODED;
    const Reads reads = {
        context->thread.clock, context->thread.registers, (i64 *)context->icache + op->icache_bank,
        (u32 *)model->free_slots + op->unit, op->kind, op->dest,
    };

    if (!context->is_holding && RARELY(!fetch(reads.icache_bank, first_fetch))) {
        core->counts.fetch_conflicts++;
        op->fetch_conflicts++;
        return fall_behind(model, context);
    }
    context->is_holding = 1;

    u32 source = unready_source(reads.clock->of_2016.ready, op, now);
    if (source != NOWHERE) {
        core->counts.data_stalls++;
        op->stalls++;
        ((Op *)chip->ops)[reads.clock->writers[source]].stalls_caused++;
        return fall_behind(model, context);
    }

    i64 result_cycle = now + op->latency;
    if (op->need == NEED_LOAD) {
        result_cycle = load_shared(&core->l1, core->l2, reads.registers[op->b].u + op->c, now);
        if (RARELY(result_cycle == REFUSED))
            return refuse(model, core, context, op);
    } else {
        if (RARELY(!*reads.slots) || (RARELY(op->need) && !meet_rare_need(chip, model, core, context, op)))
            return refuse(model, core, context, op);
        --*reads.slots;
    }
    return issue_held(chip, model, core, context, op, reads, now, result_cycle);
}

INLINE void look_ahead(const Op *ops, const Context *context)
{
    const Op *op = &ops[context->thread.place.pc];
    const Clock *clock = context->thread.clock;
    const Word *r = context->thread.registers;
    __builtin_prefetch(&clock->of_2016.now);
    __builtin_prefetch(&clock->of_2016.ready[op->first_wait]);
    __builtin_prefetch(&clock->of_2016.ready[op->second_wait]);
    __builtin_prefetch(&clock->of_2016.ready[op->dest]);
    __builtin_prefetch(&clock->writers[op->dest]);
    __builtin_prefetch(&r[STACK_POINTER]);
    __builtin_prefetch(&r[op->first_wait]);
    __builtin_prefetch(&r[op->second_wait]);
    __builtin_prefetch(&r[op->dest]);
}

static void start_turn(Model *model, const Core *core)
{
    model->is_in_turn = 1;
    model->attempts = 0;
    model->halted_before = core->counts.halted;
    model->least_rank = model->now << PLACE_BITS;
    model->lag = 0;
    model->first_fetch += FETCHES_A_CYCLE + model->processors;
    __builtin_memcpy(model->free_slots, model->slot_counts, UNITS * sizeof(u32));
}

static void end_turn(Model *model, Core *core, Set *set)
{
    model->is_in_turn = 0;
    set->first = model->least_rank & ((1 << PLACE_BITS) - 1);
    set->sum_of_last_issues = model->now * model->processors - model->lag;
    if (core->counts.halted - model->halted_before == model->processors) {
        core->counts.end = model->now + 1;
        model->halted_cores++;
    }
}

/* `next_set` is worth fetching into the host's caches, if there is one. */
static __attribute__((noinline)) int take_turn(Chip *restrict chip, Model *restrict model, Core *core, const Set *next_set)
{
    Set *set = set_in(model, core, model->now);
    Op *const ops = chip->ops;
    u64 skipped = 0;
    if (!model->is_in_turn) {
        start_turn(model, core);
        skipped = start_skipping(model, core, set);
    }
    const i64 now = model->now, first_fetch = model->first_fetch;
    const u32 count = model->processors;
    const Context *ahead = next_set ? next_set->contexts : 0;
    u32 attempts = model->attempts;
    if (skipped && ahead) {
        EACH_BIT(place, ~next_set->sleepers & ~0ull >> (64 - count))
            look_ahead(ops, &ahead[place]);
        ahead = 0;
    }
    Context *context = in_turn(model, set, attempts);
    for (Op *op = &ops[context->thread.place.pc]; attempts < count; attempts++) {
        if (RARELY(skipped)) {
            u64 awake = ~skipped >> attempts;
            if (!awake || (attempts += __builtin_ctzll(awake)) >= count)
                break;
            context = in_turn(model, set, attempts);
            op = &ops[context->thread.place.pc];
        }
        if (ahead)
            look_ahead(ops, &ahead[attempts]);
        Context *next = context->next;
        Op *next_op = &ops[next->thread.place.pc];
        int stop = attempt(chip, model, core, context, op, now, first_fetch);
        if (RARELY(skipped) && (op->need == NEED_LOAD || op->need == NEED_ADDITION))
            note_banks(model, core, set, ~1ull << attempts);
        if (RARELY(stop)) {
            if (skipped)
                stop_skipping(model, core, set, skipped, ~1ull << attempts);
            model->current = context->thread.number;
            model->attempts = attempts + (stop != UNDECODED);
            return stop;
        }
        context = next, op = next_op;
    }
    if (skipped)
        count_refusals(model, core, skipped);
    end_turn(model, core, set);
    return SPENT;
}

static u32 first_core(const Model *model)
{
    u32 first = 0;
    i64 least = __INT64_MAX__;
    for (u32 number = 0; model->core_count > 1 && number < model->core_count; number++) {
        i64 sum = set_in(model, (Core *)model->cores + number, model->now - 1)->sum_of_last_issues;
        if (sum < least)
            first = number, least = sum;
    }
    return first;
}

INLINE Core *core_in_turn(const Model *model, u32 turn)
{
    u32 number = model->first_core + turn;
    return (Core *)model->cores + (number < model->core_count ? number : number - model->core_count);
}

int advance(Chip *chip, Model *model, i64 end)
{
    const u32 count = model->core_count;
    const int is_large = chip->thread_count > THREADS_THAT_FIT && count > 1;
    while (model->now < end && model->halted_cores < count) {
        for (; model->turns < count; model->turns++) {
            Core *core = core_in_turn(model, model->turns), *next = core_in_turn(model, model->turns + 1);
            const Set *ahead = is_large ? set_in(model, next, model->now) : 0;
            int stop = core->counts.end ? SPENT : take_turn(chip, model, core, ahead);
            if (stop)
                return stop;
        }
        model->now++;
        model->turns = 0;
        model->first_core = first_core(model);
    }
    return SPENT;
}
