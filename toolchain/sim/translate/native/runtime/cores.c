/* The model of contention, as in timing/cores.py. It stops whenever Python is needed, and goes on from there.

   Each attempt is another thread's, so the host cannot predict a branch that depends on the instruction, and on a
   large chip has none of that thread's state in its caches. The usual path avoids such branches, and looks ahead. */

#define THREADS_THAT_FIT 300 /* in the host's caches */

INLINE u32 slots_taken(const Slots *slots, i64 now) { return slots->taken & -(u32)(slots->cycle == now); }

INLINE int take_slot(Slots *slots, u32 count, i64 now)
{
    u32 taken = slots_taken(slots, now);
    if (taken >= count)
        return 0;
    *slots = (Slots){ now, taken + 1 };
    return 1;
}

INLINE int fetch(const Model *model, const Context *context, i64 now)
{
    u32 pc = context->thread.pc, banks = model->icache_banks;
    u32 bank = banks & (banks - 1) ? pc % banks : pc & (banks - 1);
    return take_slot((Slots *)context->icache + bank, FETCHES_A_CYCLE, now);
}

/* The first source that is not ready, or NOWHERE. */
INLINE u32 unready_source(const i64 *ready, const Op *op, i64 now)
{
    if (ready[op->first_wait] > now)
        return op->first_wait;
    if (ready[op->second_wait] > now)
        return op->second_wait;
    if (RARELY(op->quirks & HAS_LISTS))
        FOR_EACH(source, op->waits)
            if (ready[*source] > now)
                return *source;
    return NOWHERE;
}

INLINE int access_memory(Core *core, const Thread *thread, const Op *op, i64 now)
{
    const Word *r = thread->registers;
    SharedCache *l1 = &core->l1, *l2 = core->l2;
    Clock *clock = thread->clock;
    switch (op->demand) {
    case FOR_LOAD:
        clock->load_ready = load_shared(l1, l2, r[op->b].u + op->c, now);
        return clock->load_ready != REFUSED;
    case FOR_STORE:
        return store_shared(l1, l2, r[op->a].u + op->c, now);
    case FOR_ADDITION:
        return add_shared(l1, l2, r[op->a].u + op->c, now);
    default:
        return has_bank(l1, bank_of(l1, r[op->b].u + op->c), now);
    }
}

INLINE int take_resources(const Chip *chip, const Model *model, Core *core, const Thread *thread, const Op *op, i64 now)
{
    if (op->demand >= FOR_LOAD)
        return access_memory(core, thread, op, now);
    if (RARELY(op->demand == FOR_BARRIER || op->demand == FOR_LOCK)) {
        const Word *r = thread->registers;
        u32 number = op->demand == FOR_LOCK ? r[op->a].u : op->a == BY_HOLDER ? r[op->b].u : op->a;
        if (number < GLOBALS && GLOBAL(number))
            return 0;
    }
    Slots *units = core->units;
    const u32 *counts = model->unit_counts;
    if (RARELY(op->second_unit) && slots_taken(&units[op->second_unit], now) >= counts[op->second_unit])
        return 0;
    if (!take_slot(&units[op->first_unit], counts[op->first_unit], now))
        return 0;
    return !RARELY(op->takes_second_unit) || take_slot(&units[op->second_unit], counts[op->second_unit], now);
}

INLINE int issue_held(Chip *chip, Model *model, Core *core, Context *context, Op *op, i64 now)
{
    Thread *thread = &context->thread;
    if (RARELY(model->executed == model->limit))
        return PAST_LIMIT;
    if (RARELY(op->demand == FOR_HALT)) {
        core->counts.halted++;
    } else {
        context->last_issue = now;
        core->counts.idle_issues += op->demand == FOR_IDLING;
        core->counts.issues += op->demand != FOR_IDLING;
    }
    context->is_holding = 0;
    ((Clock *)thread->clock)->of_2016.now = now;
    if (RARELY(context->is_watched))
        return UNUSUAL;
    int stop = run(chip, thread);
    model->executed += 1 - thread->left;
    context->executed += 1 - thread->left;
    return stop;
}

INLINE int attempt(Chip *chip, Model *model, Core *core, Context *context, i64 now)
{
    Op *ops = chip->ops, *op = &ops[context->thread.pc];
    if (context->has_halted) {
        core->counts.halted++;
        return SPENT;
    }
    if (!context->is_holding && !(context->is_holding = fetch(model, context, now))) {
        core->counts.fetch_conflicts++;
        op->fetch_conflicts++;
        return SPENT;
    }
    if (RARELY(!op->waits))
        return UNDECODED;
    const Clock *clock = context->thread.clock;
    u32 source = unready_source(clock->of_2016.ready, op, now);
    if (source != NOWHERE) {
        core->counts.data_stalls++;
        op->stalls++;
        ops[clock->writers[source]].stalls_caused++;
        return SPENT;
    }
    if (take_resources(chip, model, core, &context->thread, op, now))
        return issue_held(chip, model, core, context, op, now);
    core->counts.resource_conflicts++;
    op->conflicts++;
    return SPENT;
}

/* A core's contexts lie set by set. */
INLINE Context *threads_in(const Model *model, const Core *core, i64 cycle)
{
    u32 set = model->sets == 1 ? 0 : (cycle + 1) % model->sets;
    return (Context *)core->contexts + set * model->processors;
}

static u32 first_core(const Model *model)
{
    u32 first = 0;
    i64 least = __INT64_MAX__;
    for (u32 number = 0; model->core_count > 1 && number < model->core_count; number++) {
        const Core *core = (Core *)model->cores + number;
        i64 sum = threads_in(model, core, model->now - 1)->sum_of_last_issues;
        if (sum < least)
            first = number, least = sum;
    }
    return first;
}

INLINE void look_ahead(const Chip *chip, const Context *context)
{
    const Op *op = (Op *)chip->ops + context->thread.pc;
    const Clock *clock = context->thread.clock;
    const Word *r = context->thread.registers;
    __builtin_prefetch(clock);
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

INLINE int take_turn(Chip *chip, Model *model, Core *core, const Context *next_core)
{
    const i64 now = model->now;
    const u32 count = model->processors;
    Context *contexts = threads_in(model, core, now);
    if (!model->is_in_turn) {
        model->is_in_turn = 1;
        model->attempts = 0;
        model->halted_before = core->counts.halted;
    }
    for (u32 attempts = model->attempts; attempts < count; attempts++) {
        u32 place = contexts->first + attempts;
        Context *context = &contexts[place < count ? place : place - count];
        if (next_core)
            look_ahead(chip, &next_core[attempts]);
        int stop = attempt(chip, model, core, context, now);
        if (RARELY(stop)) {
            model->current = context->thread.number;
            model->attempts = attempts + (stop != UNDECODED);
            return stop;
        }
    }
    model->is_in_turn = 0;
    if (core->counts.halted - model->halted_before == count) {
        core->counts.end = now + 1;
        model->halted_cores++;
    }

    i64 sum = 0, least = __INT64_MAX__;
    u32 first = 0;
    for (u32 place = 0; place < count; place++) {
        i64 last = contexts[place].last_issue;
        sum += last;
        first = last < least ? place : first;
        least = last < least ? last : least;
    }
    contexts->first = first, contexts->sum_of_last_issues = sum;
    return SPENT;
}

INLINE Core *core_in_turn(const Model *model, u32 turn)
{
    u32 number = model->first_core + turn;
    return (Core *)model->cores + (number < model->core_count ? number : number - model->core_count);
}

int advance(Chip *restrict chip, Model *restrict model, i64 end)
{
    const u32 count = model->core_count;
    const int is_large = chip->thread_count > THREADS_THAT_FIT;
    while (model->now < end && model->halted_cores < count) {
        for (; model->turns < count; model->turns++) {
            Core *core = core_in_turn(model, model->turns);
            const Context *next_core = is_large ? threads_in(model, core_in_turn(model, model->turns + 1), model->now) : 0;
            int stop = core->counts.end ? SPENT : take_turn(chip, model, core, next_core);
            if (stop)
                return stop;
        }
        model->now++;
        model->turns = 0;
        model->first_core = first_core(model);
    }
    return SPENT;
}
