#include <stdatomic.h>

#include "check.h"

struct pair { int a, b; };
static atomic_int count = ATOMIC_VAR_INIT(1);
static _Atomic struct pair both;
static atomic_flag flag = ATOMIC_FLAG_INIT;
static int numbers[4];

int main(int argc, char **argv)
{
    CHECK(argc == 1 && argv[0] && !argv[1]);
    count++, count *= 3;
    CHECK(atomic_fetch_add(&count, 2) == 6 && atomic_fetch_xor(&count, 1) == 8 && atomic_load(&count) == 9);
    int guess = 0;
    CHECK(!atomic_compare_exchange_strong(&count, &guess, 5) && guess == 9 && count == 9);
    CHECK(atomic_compare_exchange_strong(&count, &guess, 5) && atomic_exchange(&count, 7) == 5 && count == 7);
    CHECK(!atomic_flag_test_and_set(&flag) && atomic_flag_test_and_set(&flag));
    atomic_flag_clear(&flag);
    atomic_thread_fence(memory_order_seq_cst);
    CHECK(!atomic_flag_test_and_set(&flag) && atomic_is_lock_free(&count));

    int *_Atomic pointer = numbers;
    CHECK(atomic_fetch_add(&pointer, 2) == numbers && pointer == numbers + 2);
    struct pair one = {1, 2}, other = {3, 4};
    atomic_store(&both, one);
    other = atomic_exchange(&both, other);
    CHECK(other.b == 2 && !atomic_compare_exchange_strong(&both, &one, other) && one.b == 4);
    CHECK(_Alignof(_Atomic struct pair) == 8);
    _Atomic float sum = 0.0f;
    float negative_zero = -0.0f;
    CHECK(!atomic_compare_exchange_strong(&sum, &negative_zero, 1)); /* it compares bits */

    int *next = numbers, *bytes = numbers;
    signed char small = 127;
    CHECK(__atomic_add_fetch(next++, 3, __ATOMIC_RELAXED) == 3 && next == numbers + 1);
    CHECK(__atomic_fetch_add(&bytes, 4, __ATOMIC_RELAXED) == numbers && bytes == next);
    CHECK(__sync_add_and_fetch(&small, 1) == -128 && __sync_nand_and_fetch(numbers, 6) == ~2);
    CHECK(__sync_val_compare_and_swap(next, 1, 2) == 0 && __sync_bool_compare_and_swap(next, 0, 2));
    CHECK(__sync_lock_test_and_set(next, 1) == 2);
    __sync_lock_release(next);
    __atomic_exchange(numbers, next, &guess, __ATOMIC_SEQ_CST);
    CHECK(guess == ~2 && numbers[0] == 0);
    return 0;
}
