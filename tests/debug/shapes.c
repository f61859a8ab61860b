/* What is easily lost: each line that ends in "stop" is held to gdb. */
struct pair { short low; long long high; };
volatile int opaque = 3;
int total, history[4];

static inline __attribute__((always_inline)) int clamp(int value, int most)
{
    int least = -most;
    return value < least ? least : value > most ? most : value; // stop
}

static struct pair split(int n)
{
    struct pair made = { n & 7, (long long)n << 33 };
    total += made.low; // stop
    return made;
}

__attribute__((noinline)) int rows(int count)
{
    int grid[count][3];
    for (int i = 0; i < count; i++)
        grid[i][0] = grid[i][1] = grid[i][2] = i * opaque;
    int last = grid[count - 1][2];
    return last + opaque; // stop
}

__attribute__((noinline)) float choose(int kind, float x)
{
    float scale = 2.0f;
    if (kind == 1)
        scale = x * x;
    else if (kind > opaque)
        return -1.0f; // stop
    x += scale; // stop
    return x * opaque; // stop
}

int main(void)
{
    int sum = 0;
    for (int i = 0; i < opaque + 2; i++) {
        int twice = 2 * i + 1;
        struct pair pair = split(twice * opaque);
        history[i & 3] = clamp(twice, opaque); // stop
        sum += pair.low + (int)(pair.high >> 33) + (int)choose(i, 1.5f); // stop
    }
    return rows(opaque) + sum < 0; // stop
}
