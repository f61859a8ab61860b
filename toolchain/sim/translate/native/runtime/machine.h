/* What the statements of statements.py and the formulas of meanings.py are written in.
   sources.py puts the constants and the records before it. */

#if __FLT_EVAL_METHOD__ != 0 || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the host must be little-endian, and compute floats in single precision"
#endif

#define INLINE static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define SIGN 0x80000000u

typedef union { u32 u; float f; } Word;

/* A compiled piece returns where the thread goes on, with MUST_STEP if only the stepper may go on there. */
#define PIECE(name) u64 name(Chip *restrict chip, Thread *restrict thread, Word *restrict r, \
                             u8 *restrict local, u32 *restrict words, u32 pc)
#define MUST_STEP (1ull << 32)

/* Formulas */

#define SIGNED(a) ((i64)(i32)(a))
#define SIGNED_LESS(a, b) ((i32)(a) < (i32)(b))
#define TRUNCATE(a) ((i64)(i32)(a))
#define QUOTIENT(a, b) ((a) / (b))
#define POPCOUNT(a) __builtin_popcount(a)
#define INVERSE_SQRT(a) DIVIDE(1.0f, SQRT(a))

/* Of two NaNs the first survives, and a new one is negative. A C compiler may change either. */
#if defined __x86_64__ && !defined __AVX__ && !defined TRAX_PORTABLE
#define ARITHMETIC(a, operator, b, name) ({ float x = a; __asm__(name " %1, %0" : "+x"(x) : "x"(b)); x; })
#define SQRT(a) ({ float root = a; __asm__("sqrtss %0, %0" : "+x"(root)); root; })
#else
static float nan_from(float a, float b)
{
    Word nan = { .f = a != a ? a : b };
    nan.u = nan.f != nan.f ? nan.u | 0x00400000 : 0xFFC00000;
    return nan.f;
}
#define ARITHMETIC(a, operator, b, name) ({ float x = a operator b; RARELY(x != x) ? nan_from(a, b) : x; })
#define SQRT(a) (a >= 0.0f ? __builtin_sqrtf(a) : nan_from(a, a))
#endif
#define ADD(a, b) ARITHMETIC(a, +, b, "addss")
#define SUBTRACT(a, b) ARITHMETIC(a, -, b, "subss")
#define MULTIPLY(a, b) ARITHMETIC(a, *, b, "mulss")
#define DIVIDE(a, b) ARITHMETIC(a, /, b, "divss")

#define CAN_DIVIDE(dividend, divisor) (divisor && (dividend != SIGN || divisor != ~0u))

/* The local store */

typedef u8 Local1;
typedef u16 __attribute__((aligned(1))) Local2;
typedef u32 __attribute__((aligned(1))) Local4;

#define LOCAL(address, size) (*(Local##size *)(local + (address)))
#define IS_WITHIN(first, address, size) !RARELY(address < first || address > (i64)LOCAL_SIZE - size)
#define CAN_READ(address, size) IS_WITHIN(FIRST_READABLE, address, size)
#define CAN_WRITE(address, size) IS_WITHIN(FIRST_WRITABLE, address, size)

#define EACH_LANE for (u32 lane = 0; lane < LANES; lane++)
#define LOAD_LANES(number, address) EACH_LANE r[number + lane * LANE_STRIDE].u = LOCAL(address + 4 * lane, 4)
#define STORE_LANES(number, address) EACH_LANE LOCAL(address + 4 * lane, 4) = r[number + lane * LANE_STRIDE].u

/* If the statement makes the stack overflow, it is undone. */
#define GUARD_STACK(statement, unusual) { u32 old = r[STACK_POINTER].u; statement CHECK_STACK(old, unusual) }
#define CHECK_STACK(old, unusual) { \
    i64 floor = HEAP_END_INDEX == NONE ? 0 : LOCAL(4 * (u64)HEAP_END_INDEX, 4); \
    if (floor < STACK_LIMIT) \
        floor = STACK_LIMIT; \
    if (RARELY(SIGNED(r[STACK_POINTER].u) < floor) && floor <= old && old <= LOCAL_SIZE) { \
        r[STACK_POINTER].u = old; \
        unusual \
    } \
}

/* Main memory */

/* Python sees the first pixel, and the first bad one. */
INLINE int is_plain_store(const Chip *chip, u32 address, u32 bits)
{
    if (address >= chip->word_count)
        return 0;
    if (address - chip->frame_start >= chip->frame_words)
        return 1;
    if (!bits)
        ((unsigned char *)chip->zeroed_pixels)[(address - chip->frame_start) / CHANNELS] = 1;
    return chip->has_pixel && (bits <= ONE || bits == SIGN || chip->has_bad_pixel);
}

#define SUM_AT(address, bits) \
    ({ Word sum = { words[address] }, term = { bits }; sum.f = ADD(sum.f, term.f); sum.u; })

#if !IS_TIMED
#define STORE(address, bits) ({ \
    u32 stored = bits; \
    is_plain_store(chip, address, stored) && (words[address] = stored, 1); \
})
#define ADD_TO_MEMORY(address, bits) (address < word_count && STORE(address, SUM_AT(address, bits)))
#endif

/* Global registers */

#define GLOBALS chip->global_count
#define GLOBAL(number) ((u32 *)chip->globals)[number]
#define NAMES_GLOBAL(number, holder) \
    (number < GLOBALS && (holder == ZERO || r[holder].u == number || chip->is_lenient))

INLINE u32 count_thread(const Chip *chip, u32 *count)
{
    u32 old = *count;
    *count = old == chip->thread_count - 1 ? 0 : old + 1;
    return old;
}

INLINE float draw_random(Chip *chip)
{
    u64 *seed = chip->seed;
    *seed = (*seed * RANDOM_MULTIPLIER + RANDOM_INCREMENT) & ((1ull << 48) - 1);
    return (i64)*seed * 0x1p-48;
}

/* Calls */

#define LOG_IS_FULL RARELY(thread->transfer_count == thread->transfer_room)

/* Python keeps each thread's calls. Unless it profiles, it need not hear of one that has returned. */
INLINE void log_transfer(const Chip *chip, Thread *thread, u32 kind, u32 site, u32 target, i64 cycle)
{
    Transfer *transfers = thread->transfers;
    u32 count = thread->transfer_count;
    if (!(IS_TIMED && chip->is_profiled)) {
        if (kind == TAIL_CALL)
            return;
        if (kind == RETURN && count) {
            const Transfer *last = &transfers[count - 1];
            if (last->kind == CALL && last->site + RETURN_DISTANCE == target) {
                thread->transfer_count = count - 1;
                return;
            }
        }
    }
    transfers[count] = (Transfer){ kind, site, target, cycle };
    thread->transfer_count = count + 1;
}
