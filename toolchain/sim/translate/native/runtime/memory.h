/* The caches that threads share, as in timing/memory.py. */

#define REFUSED (-1)

INLINE Bank *bank_of(const SharedCache *cache, u32 address) { return (Bank *)cache->banks + address % cache->bank_count; }

INLINE int has_bank(SharedCache *cache, const Bank *bank, i64 now)
{
    if (bank->free_from <= now || cache->tags.is_off)
        return 1;
    cache->counts.bank_conflicts++;
    return 0;
}

INLINE void take_bank(SharedCache *cache, Bank *bank, i64 now)
{
    bank->free_from = now + 1;
    cache->taken_banks = (cache->taken_in == now ? cache->taken_banks : 0) | 1ull << (bank - (Bank *)cache->banks & 63);
    cache->taken_in = now;
}

/* If so, it stays so for the rest of the cycle. */
INLINE int is_saturated(SharedCache *l2, i64 now)
{
    if (l2->drained_until != now) {
        l2->backlog = later(0, l2->backlog - l2->drain * (now - l2->drained_until));
        l2->drained_until = now;
    }
    return l2->backlog >= MAX_BACKLOG;
}

/* For a line on its way to or from main memory. */
INLINE int has_bandwidth(SharedCache *l2, i64 now)
{
    if (!is_saturated(l2, now))
        return 1;
    l2->counts.bandwidth_stalls++;
    return 0;
}

static i64 load_from_l2(SharedCache *l2, u32 address, i64 now)
{
    Bank *bank = bank_of(l2, address);
    u32 line = address >> l2->tags.shift;
    const Arrival *arrival;
    i64 ready;
    if (!has_bank(l2, bank, now))
        return REFUSED;
    if (holds(&l2->tags, line, now)) {
        ready = now + l2->tags.latency;
        l2->counts.hits++;
    } else if ((arrival = on_its_way(&l2->tags, line))) {
        ready = arrival->cycle + l2->tags.latency;
        if (arrival->cycle > now)
            l2->counts.misses++;
        else if (!l2->tags.is_off)
            l2->counts.hits++;
    } else if (has_bandwidth(l2, now)) {
        l2->backlog += 1 << l2->tags.shift;
        ready = now + l2->miss_latency;
        expect(&l2->tags, (Arrival){ ready, line, 1 });
        l2->counts.misses++;
    } else {
        return REFUSED;
    }
    l2->counts.accesses++;
    take_bank(l2, bank, now);
    return ready;
}

/* The cycle in which the result is ready. */
INLINE i64 load_shared(SharedCache *l1, SharedCache *l2, u32 address, i64 now)
{
    Bank *bank = bank_of(l1, address);
    u32 line = address >> l1->tags.shift;
    int is_copy = l1->copies_reads && bank->read_until > now && bank->read_address == address;
    const Arrival *arrival;
    i64 ready;
    if (!is_copy && !has_bank(l1, bank, now))
        return REFUSED;
    if (is_copy || holds(&l1->tags, line, now)) {
        ready = now + l1->tags.latency;
        l1->counts.hits++;
    } else if ((arrival = on_its_way(&l1->tags, line))) {
        ready = arrival->cycle + l1->tags.latency;
        l1->counts.misses++;
        l1->counts.hits_under_miss++;
    } else if ((ready = load_from_l2(l2, address, now)) != REFUSED) {
        ready += l1->tags.latency;
        expect(&l1->tags, (Arrival){ later(ready, now + 1), line, 1 });
        l1->counts.misses++;
    } else {
        return REFUSED;
    }
    l1->counts.accesses++;
    take_bank(l1, bank, now);
    bank->read_until = now + 1;
    bank->read_address = address;
    return ready;
}

static void count_store(SharedCache *cache, Bank *bank, i64 now)
{
    cache->counts.accesses++;
    cache->counts.stores++;
    cache->counts.misses++;
    take_bank(cache, bank, now);
}

INLINE int may_store(SharedCache *l1, SharedCache *l2, const Bank *inner, const Bank *outer, i64 now)
{
    return has_bank(l1, inner, now) && has_bank(l2, outer, now) && has_bandwidth(l2, now);
}

static void accept_store(SharedCache *l1, SharedCache *l2, Bank *inner, Bank *outer, i64 now)
{
    l2->backlog += 1 << l2->tags.shift;
    count_store(l1, inner, now);
    count_store(l2, outer, now);
}

static int add_shared(SharedCache *l1, SharedCache *l2, u32 address, i64 now)
{
    Bank *inner = bank_of(l1, address), *outer = bank_of(l2, address);
    u32 line = address >> l1->tags.shift;
    if (!has_bank(l1, inner, now))
        return 0;
    evict(&l1->tags, line, now);
    if (!has_bank(l2, outer, now))
        return 0;
    evict(&l2->tags, address >> l2->tags.shift, now);
    expect(&l1->tags, (Arrival){ now + l2->miss_latency, line, 0 });
    take_bank(l1, inner, now);
    take_bank(l2, outer, now);
    return 1;
}
