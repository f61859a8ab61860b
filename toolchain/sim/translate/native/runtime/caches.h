/* Tags, and one thread's two caches, as in core/caches.py. */

static void install_arrivals(Cache *cache, i64 now)
{
    const Arrival *arrivals = cache->arrivals;
    while (cache->arriving && arrivals[cache->arriving - 1].cycle + cache->lag <= now) {
        u32 line = arrivals[--cache->arriving].line;
        ((u32 *)cache->tags)[line & cache->mask] = line + 1;
    }
}

INLINE int holds(Cache *cache, u32 line, i64 now)
{
    if (cache->arriving)
        install_arrivals(cache, now);
    return ((u32 *)cache->tags)[line & cache->mask] == line + 1 && !cache->is_off;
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
    for (; place && arrivals[place - 1].cycle <= new.cycle; place--)
        arrivals[place] = arrivals[place - 1];
    arrivals[place] = new;
}

/* The arrival of a line that a load has asked for, if there is one. */
static const Arrival *on_its_way(const Cache *cache, u32 line)
{
    const Arrival *arrivals = cache->arrivals;
    for (u32 i = 0; i < cache->arriving; i++)
        if (arrivals[i].line == line && arrivals[i].can_be_joined)
            return &arrivals[i];
    return 0;
}

static i64 l2_latency(Scoreboard *board, u32 address, i64 now)
{
    Cache *l2 = &board->l2;
    u32 line = address >> l2->shift;
    if (holds(l2, line, now))
        return l2->latency;
    const Arrival *arrival = on_its_way(l2, line);
    if (arrival)
        return arrival->cycle - now + l2->latency;
    expect(l2, (Arrival){ now + l2->latency + board->memory_latency, line, 1 });
    return l2->latency + board->memory_latency;
}

static i64 miss_latency(Scoreboard *board, u32 address, i64 now)
{
    Cache *l1 = &board->l1;
    u32 line = address >> l1->shift;
    const Arrival *arrival = on_its_way(l1, line);
    if (arrival)
        return arrival->cycle - now + l1->latency;
    i64 latency = l1->latency + l2_latency(board, address, now);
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
