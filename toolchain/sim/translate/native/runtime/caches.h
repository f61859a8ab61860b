/* One thread's two caches, as in core/caches.py. */

static void install_arrivals(Cache *cache, i64 now)
{
    const Arrival *arrivals = cache->arrivals;
    while (cache->arriving && arrivals[cache->arriving - 1].cycle < now) {
        u32 line = arrivals[--cache->arriving].line;
        ((u32 *)cache->tags)[line & cache->mask] = line + 1;
    }
}

INLINE int holds(Cache *cache, u32 line, i64 now)
{
    if (cache->arriving)
        install_arrivals(cache, now);
    return ((u32 *)cache->tags)[line & cache->mask] == line + 1;
}

static void evict(Cache *cache, u32 line, i64 now)
{
    if (holds(cache, line, now))
        ((u32 *)cache->tags)[line & cache->mask] = 0;
}

static void expect(Cache *cache, Arrival new)
{
    Arrival *arrivals = cache->arrivals;
    u32 place = cache->arriving++;
    for (; place; place--) {
        Arrival other = arrivals[place - 1];
        if (other.cycle > new.cycle || (other.cycle == new.cycle && other.line >= new.line))
            break;
        arrivals[place] = other;
    }
    arrivals[place] = new;
}

static i64 miss_latency(Scoreboard *board, u32 address, i64 now)
{
    Cache *l1 = &board->l1, *l2 = &board->l2;
    const Arrival *arrivals = l1->arrivals;
    u32 line = address >> l1->shift, outer_line = address >> l2->shift;
    for (u32 i = 0; i < l1->arriving; i++)
        if (arrivals[i].line == line && arrivals[i].can_be_joined)
            return arrivals[i].cycle - now + l1->latency;

    i64 latency = l2->latency;
    if (!holds(l2, outer_line, now)) {
        latency += board->memory_latency;
        expect(l2, (Arrival){ now + latency, outer_line, 0 });
    }
    latency += l1->latency;
    expect(l1, (Arrival){ now + latency, line, 1 });
    return latency;
}

INLINE i64 load_latency(Scoreboard *board, u32 address, i64 now)
{
    Cache *l1 = &board->l1;
    return holds(l1, address >> l1->shift, now) ? l1->latency : miss_latency(board, address, now);
}

/* Both levels lose the line, and L1 gets it back when memory has answered. */
static void lose_line(Scoreboard *board, u32 address)
{
    u32 line = address >> board->l1.shift;
    evict(&board->l1, line, board->now);
    evict(&board->l2, address >> board->l2.shift, board->now);
    expect(&board->l1, (Arrival){ board->now + board->l2.latency + board->memory_latency, line, 0 });
}
