/* Where main memory is the bottleneck, nearly every thread holds a store that has been refused. Once a cycle's bandwidth
   is spent, all of them will be again, so a turn skips these sleepers and counts their refusals together.
   A mask has a bit for each thread of a set. */

#define PLACE_BITS 16 /* of a thread in its set */
#define EACH_BIT(bit, mask) for (u64 rest = mask, bit; rest && (bit = __builtin_ctzll(rest), 1); rest &= rest - 1)

/* The thread with the least goes first. */
INLINE i64 rank_of(const Context *context) { return context->last_issue << PLACE_BITS | context->place_in_set; }

/* The builtin is a call, unless the compiler is told of the host. */
INLINE u32 count_bits(u64 mask)
{
    mask -= mask >> 1 & 0x5555555555555555;
    mask = (mask & 0x3333333333333333) + (mask >> 2 & 0x3333333333333333);
    return (mask + (mask >> 4) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56;
}

/* It falls asleep, or wakes. */
static void toggle_sleep(const Model *model, const Core *core, Set *set, Context *context, Op *op)
{
    const SharedCache *l2 = core->l2;
    context->awaits_store ^= 1;
    if (!model->has_sleepers)
        return;
    u64 bit = 1ull << context->place_in_set;
    op->conflicts += context->awaits_store ? 0 : set->skips - context->skips_counted;
    context->skips_counted = set->skips;
    set->sleepers ^= bit;
    set->l1_sleepers[(Bank *)context->l1_bank - (Bank *)core->l1.banks] ^= bit;
    set->l2_sleepers[(Bank *)context->l2_bank - (Bank *)l2->banks] ^= bit;
    set->is_summed = 0;
}

static void sum_sleepers(Set *set)
{
    i64 least = __INT64_MAX__, sum = 0;
    EACH_BIT(place, set->sleepers) {
        const Context *sleeper = (Context *)set->contexts + place;
        least = earlier(least, rank_of(sleeper));
        sum += sleeper->last_issue;
    }
    set->least_rank_asleep = least;
    set->last_issues_asleep = sum;
    set->is_summed = 1;
}

/* From here on, bit 0 of a mask is the thread that goes first. */
INLINE u64 in_turn_order(const Model *model, const Set *set, u64 mask)
{
    return (mask >> set->first | mask << 1 << (model->processors - 1 - set->first)) & ~0ull >> (64 - model->processors);
}

INLINE Context *in_turn(const Model *model, const Set *set, u32 attempts)
{
    u32 place = set->first + attempts;
    return (Context *)set->contexts + (place < model->processors ? place : place - model->processors);
}

INLINE u64 without_bank(const SharedCache *cache, const u64 *sleepers_by_bank, i64 now)
{
    u64 mask = 0;
    if (cache->taken_in == now && !cache->tags.is_off)
        EACH_BIT(bank, cache->taken_banks)
            mask |= sleepers_by_bank[bank];
    return mask;
}

/* Notes the banks that are taken by now, for the sleepers whose attempts are still to come. */
INLINE void note_banks(Model *model, const Core *core, const Set *set, u64 to_come)
{
    model->without_l1 |= in_turn_order(model, set, without_bank(&core->l1, set->l1_sleepers, model->now)) & to_come;
    model->without_l2 |= in_turn_order(model, set, without_bank(core->l2, set->l2_sleepers, model->now)) & to_come;
}

/* Returns those that the turn is to skip. */
INLINE u64 start_skipping(Model *model, const Core *core, Set *set)
{
    if (!set->sleepers || !is_saturated(core->l2, model->now))
        return 0;
    if (!set->is_summed)
        sum_sleepers(set);
    set->skips++;
    model->least_rank = earlier(model->least_rank, set->least_rank_asleep);
    model->lag += model->now * count_bits(set->sleepers) - set->last_issues_asleep;
    model->without_l1 = 0;
    model->without_l2 = in_turn_order(model, set, without_bank(core->l2, set->l2_sleepers, model->now));
    return in_turn_order(model, set, set->sleepers);
}

INLINE void count_refusals(const Model *model, Core *core, u64 skipped)
{
    SharedCache *l2 = core->l2;
    u32 all = count_bits(skipped), by_l1 = model->without_l1 ? count_bits(skipped & model->without_l1) : 0;
    u32 by_l2 = count_bits(skipped & model->without_l2 & ~model->without_l1);
    core->counts.resource_conflicts += all;
    core->l1.counts.bank_conflicts += by_l1;
    l2->counts.bank_conflicts += by_l2;
    l2->counts.bandwidth_stalls += all - by_l1 - by_l2;
}

/* The run may end in this stop, so those that are still to come will make their own attempts. */
static void stop_skipping(Model *model, Core *core, const Set *set, u64 skipped, u64 to_come)
{
    count_refusals(model, core, skipped & ~to_come);
    EACH_BIT(attempts, skipped & to_come) {
        Context *sleeper = in_turn(model, set, attempts);
        sleeper->skips_counted++;
        model->lag -= model->now - sleeper->last_issue;
    }
}
