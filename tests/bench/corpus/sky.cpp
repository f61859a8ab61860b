// Single scattering in an atmosphere, integrated along each ray.
#include <math.h>
#include <trax.h>

template <int N> struct Vector {
    float v[N];
    template <class F> Vector map(F f) const {
        Vector out;
        for (int i = 0; i < N; i++) out.v[i] = f(v[i], i);
        return out;
    }
    Vector operator*(float s) const { return map([s](float x, int) { return x * s; }); }
    Vector operator+(const Vector &o) const { return map([&o](float x, int i) { return x + o.v[i]; }); }
    float dot(const Vector &o) const {
        float sum = 0;
        for (int i = 0; i < N; i++) sum += v[i] * o.v[i];
        return sum;
    }
    float length() const { return sqrtf(dot(*this)); }
};
using Float3 = Vector<3>;

// Near enough to exp(-x), for x above 0.
static float decay(float x) { return 1.0f / (1.0f + x * (1.0f + x * (0.48f + 0.235f * x))); }

struct Atmosphere {
    float ground = 10, top = 11;
    int steps = 5;
    Float3 scattering{{0.3f, 0.7f, 1.6f}};

    float exit(const Float3 &from, const Float3 &along) const {
        float b = from.dot(along);
        return sqrtf(b * b - from.dot(from) + top * top) - b;
    }
    Float3 radiance(const Float3 &from, const Float3 &along) const {
        float stride = exit(from, along) / steps, depth = 0;
        Float3 sum{};
        for (int i = 0; i < steps; i++) {
            Float3 at = from + along * (stride * (i + 0.5f));
            float density = decay(3 * max(at.length() - ground, 0.0f)) * stride;
            depth += density;
            sum = sum + scattering.map([=](float s, int) { return s * density * decay(s * depth); });
        }
        return sum;
    }
};

int main() {
    Atmosphere air;
    const int w = GetXRes(), h = GetYRes();
    air.steps += w % 2;
    for (int p; (p = atomicinc(0)) < w * h;) {
        Float3 along{{float(p % w) / w - 0.5f, float(p / w) / h, 0.6f}};
        Float3 color = air.radiance({{0, 10.01f, 0}}, along * (1 / along.length()));
        for (int c = 0; c < 3; c++) storef(min(color.v[c], 1.0f), GetFrameBuffer() + 3 * p, c);
    }
}
