// Inheritance of each kind, pointers to members, and objects as values.
#include <cassert>

struct Named {
    virtual ~Named() { ++destroyed; }
    virtual int id() const = 0;
    int tag = 1;
    static int destroyed;
};
int Named::destroyed;

struct Sized {
    virtual double size(int scale) const { return 0.5 * scale; }
    virtual Sized *self() { return this; }
    long long bulk = 1LL << 40;
};

struct Both : Named, Sized {
    int id() const override { return 7; }
    double size(int scale) const override { return tag + Sized::size(scale); }
    Both *self() override { return this; }
};

struct Top { int shared = 3; virtual int who() { return 0; } };
struct Left : virtual Top { int who() override { return shared + 10; } };
struct Right : virtual Top { int twice() { return 2 * who(); } };
struct Bottom : Left, Right { Bottom() { shared = 4; } };

struct Counted {
    static int alive, copies;
    int value;
    Counted(int value) : value(value) { ++alive; }
    Counted(const Counted &other) : value(other.value) { ++alive, ++copies; }
    Counted(Counted &&other) : value(other.value) { ++alive, other.value = 0; }
    ~Counted() { --alive; }
};
int Counted::alive, Counted::copies;

struct Empty {};
struct Packed { unsigned low : 3; int middle : 17; unsigned long long high : 40; bool flag : 1; };

// Hides a pointer's target from the optimiser.
template <class T> T opaque(T value) { T volatile hidden = value; return hidden; }

[[gnu::noinline]] Counted doubled(Empty, Counted counted) { return 2 * counted.value; }
[[gnu::noinline]] Packed stepped(Packed p) { return ++p.low, p.middle *= -3, p.high <<= 9, p.flag = !p.flag, p; }
template <class F, class... Rest> auto apply(F function, Rest... rest) { return function(rest...); }

int main()
{
    {
        Both both;
        Sized *sized = opaque<Sized *>(&both);
        assert(opaque<Named *>(&both)->id() == 7 && sized->size(3) == 2.5 && sized->self() == sized);
        assert(static_cast<Both *>(sized) == &both && sized->bulk == 1LL << 40);

        double (Both::*method)(int) const = opaque(&Sized::size);
        assert((both.*method)(5) == 3.5 && both.*opaque(&Both::tag) == 1);
    }
    assert(Named::destroyed == 1);

    Bottom bottom;
    assert(opaque<Top *>(&bottom)->who() == 14 && (bottom.*opaque(&Right::twice))() == 28);

    {
        Counted first(21), second = doubled(Empty(), first), third = static_cast<Counted &&>(first);
        assert(first.value == 0 && second.value == 42 && third.value == 21);
    }
    assert(Counted::alive == 0 && Counted::copies == 1);

    Packed packed = stepped({7, 1000, 0x12345678, false});
    assert(packed.low == 0 && packed.middle == -3000 && packed.high == 0x2468acf000 && packed.flag);

    int total = 0, numbers[] = {1, 2, 3};
    for (int number : numbers)
        total = apply([&, number](char a, float b) { return total + number * a * b; }, opaque<char>(2), 1.5f);
    assert(total == 18);
}
