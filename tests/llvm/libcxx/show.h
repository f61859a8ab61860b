#include <cstdio>

#define SHOW(value) std::printf("%s = %lld\n", #value, (long long)(value))

template <class Range> void show(const char *name, const Range &range)
{
    std::printf("%s:", name);
    for (auto each : range)
        std::printf(" %d", int(each));
    std::printf("\n");
}
