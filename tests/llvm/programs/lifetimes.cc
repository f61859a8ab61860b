// Globals, local statics and the heap. The test compares the order of events with the standard's.
#include <cassert>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <new>

struct Loud {
    const char *name;
    Loud(const char *name = "element") : name(name) { std::printf("+%s ", name); }
    virtual ~Loud() { std::printf("-%s ", name); }
};

Loud first("first"), second("second");
Loud early __attribute__((init_priority(200))) ("early");

Loud &once()
{
    static Loud local("local");
    return local;
}

int main()
{
    assert(&once() == &once());
    std::atexit([] { std::printf("atexit "); });
    thread_local Loud mine("thread");

    delete new Loud("heap");
    delete[] new Loud[2];
    alignas(Loud) char room[sizeof(Loud)];
    (new (room) Loud("placed"))->~Loud();

    int *zeros = new int[9]();
    assert(zeros[8] == 0 && reinterpret_cast<std::uintptr_t>(zeros) % 8 == 0);
    delete[] zeros;
    volatile std::size_t too_much = SIZE_MAX / 2;
    char *volatile none = new (std::nothrow) char[too_much];
    assert(!none);
}
