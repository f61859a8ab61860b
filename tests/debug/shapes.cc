// Each line that ends in "stop" is held to gdb.
namespace geo {
constexpr float margin = 0.25f;
struct Vec { float x, y; };
struct Shape { virtual float area() const = 0; static int made; int id = ++made; };
int Shape::made = 6;
struct Box : Shape {
    Vec size; bool solid = true; unsigned bits : 3;
    Box(const Vec &s) : size(s), bits(5) {}
    float area() const override { return size.x * size.y; }
};
}
volatile int opaque = 2;
int total = 4;

template <typename T> T doubled(T value)
{
    T sum = value + value;
    return sum + opaque; // stop
}

__attribute__((noinline)) float use(const geo::Shape &shape, int &count, geo::Vec v)
{
    for (int i = 0; i < opaque; i++) {
        int step = doubled(i) + opaque;
        count += step * opaque; // stop
    }
    return shape.area() + v.x + geo::margin; // stop
}

int main()
{
    geo::Vec v{2, 3};
    geo::Box box(v);
    return use(box, total, v) != 8.25f; // stop
}
