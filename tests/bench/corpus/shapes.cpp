// A list of shapes behind a virtual interface, with one bounce.
#include <math.h>
#include <trax.h>

struct V3 { float x, y, z; };
static V3 operator+(V3 a, V3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
static V3 operator-(V3 a, V3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
static V3 operator*(float s, V3 a) { return {s * a.x, s * a.y, s * a.z}; }
static float dot(V3 a, V3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static V3 unit(V3 a) { return invsqrt(dot(a, a)) * a; }

struct Record { float t; V3 normal, color; };

struct Shape {
    virtual bool hit(const V3 &, const V3 &, Record &) const { return false; }
};

struct Sphere : Shape {
    V3 center, color;
    float radius;
    Sphere(V3 center, float radius, V3 color) : center(center), color(color), radius(radius) {}
    bool hit(const V3 &from, const V3 &along, Record &record) const override {
        V3 offset = from - center;
        float b = dot(offset, along), discriminant = b * b - dot(offset, offset) + radius * radius;
        if (discriminant < 0) return false;
        float t = -b - sqrtf(discriminant);
        if (t < 0.001f || t > record.t) return false;
        record = {t, (1 / radius) * (offset + t * along), color};
        return true;
    }
};

struct Floor : Shape {
    float level;
    explicit Floor(float level) : level(level) {}
    bool hit(const V3 &from, const V3 &along, Record &record) const override {
        float t = (level - from.y) / along.y;
        if (!(t > 0.001f && t < record.t)) return false;
        V3 at = from + t * along;
        bool odd = (int(at.x + 100) + int(at.z + 100)) % 2;
        record = {t, {0, 1, 0}, odd ? V3{0.9f, 0.9f, 0.9f} : V3{0.2f, 0.2f, 0.2f}};
        return true;
    }
};

int main() {
    Sphere a({-1, 0, 4}, 1, {0.9f, 0.2f, 0.2f}), b({1.1f, -0.3f, 3.4f}, 0.7f, {0.2f, 0.9f, 0.2f}), c({0, 1.4f, 6}, 1.2f, {0.2f, 0.3f, 0.9f});
    Floor ground(-1);
    const Shape *scene[] = {&a, &b, &c, &ground};
    int w = GetXRes(), h = GetYRes(), fb = GetFrameBuffer();
    for (int p = atomicinc(0); p < w * h; p = atomicinc(0)) {
        V3 from{0, 0, 0}, along = unit({float(p % w) / w - 0.5f, float(p / w) / h - 0.52f, 0.9f}), sum{0, 0, 0};
        float weight = 0.7f;
        for (int bounce = 0; bounce < 2; bounce++, weight *= 0.4f) {
            Record record{50, {}, {}};
            bool any = false;
            for (const Shape *shape : scene) any |= shape->hit(from, along, record);
            if (!any) { sum = sum + weight * V3{0.5f, 0.7f, 1}; break; }
            sum = sum + weight * max(0.1f, dot(record.normal, {0.6f, 0.64f, -0.48f})) * record.color;
            from = from + record.t * along;
            along = along - 2 * dot(along, record.normal) * record.normal;
        }
        storef(sum.x, fb + 3 * p, 0); storef(sum.y, fb + 3 * p, 1); storef(sum.z, fb + 3 * p, 2);
    }
}
