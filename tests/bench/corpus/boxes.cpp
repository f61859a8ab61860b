// Boxes by the slab test, with a shadow ray.
#include <math.h>
#include <trax.h>

class Vec {
    float e[3];
public:
    Vec() : e{0, 0, 0} {}
    Vec(float x, float y, float z) : e{x, y, z} {}
    float operator[](int i) const { return e[i]; }
    float &operator[](int i) { return e[i]; }
    Vec operator+(const Vec &v) const { return Vec(e[0] + v[0], e[1] + v[1], e[2] + v[2]); }
    Vec operator*(float s) const { return Vec(e[0] * s, e[1] * s, e[2] * s); }
    float dot(const Vec &v) const { return e[0] * v[0] + e[1] * v[1] + e[2] * v[2]; }
    Vec normalized() const { return *this * (1.0f / sqrtf(dot(*this))); }
};

struct Ray { Vec origin, direction; };
struct Hit { float t = 1e9f; int axis = 0, box = -1; };

struct Box {
    Vec low, high;
    bool intersect(const Ray &ray, float &t, int &axis) const {
        float near = 0.001f, far = 1e9f;
        for (int a = 0; a < 3; a++) {
            float inverse = 1.0f / ray.direction[a];
            float t0 = (low[a] - ray.origin[a]) * inverse, t1 = (high[a] - ray.origin[a]) * inverse;
            if (inverse < 0.0f) { float swap = t0; t0 = t1; t1 = swap; }
            if (t0 > near) { near = t0; axis = a; }
            if (t1 < far) far = t1;
            if (far <= near) return false;
        }
        t = near;
        return true;
    }
};

static Hit trace(const Box *boxes, int count, const Ray &ray) {
    Hit hit;
    for (int i = 0; i < count; i++) {
        float t;
        int axis = 0;
        if (boxes[i].intersect(ray, t, axis) && t < hit.t) hit.t = t, hit.axis = axis, hit.box = i;
    }
    return hit;
}

int main() {
    int w = GetXRes(), h = GetYRes(), count = 5 + w % 3;
    Box boxes[8];
    boxes[0] = {Vec(-9, -2, 0), Vec(9, -1, 12)};
    for (int i = 1; i < count; i++) {
        Vec corner(1.1f * i - 4.2f, -1, 4.0f + i % 3);
        boxes[i] = {corner, corner + Vec(0.8f, 0.5f + 0.3f * i, 0.8f)};
    }
    const Vec sun = Vec(0.4f, 0.8f, -0.45f).normalized();
    for (int p = atomicinc(0); p < w * h; p = atomicinc(0)) {
        Ray ray{Vec(0, 1, 0), Vec((p % w + 0.25f) / w - 0.5f, (p / w + 0.25f) / h - 0.7f, 0.8f).normalized()};
        Hit hit = trace(boxes, count, ray);
        Vec color(0.5f, 0.6f, 0.9f);
        if (hit.box >= 0) {
            Vec normal;
            normal[hit.axis] = ray.direction[hit.axis] < 0 ? 1.0f : -1.0f;
            Ray shadow{ray.origin + ray.direction * hit.t + normal * 0.01f, sun};
            float light = trace(boxes, count, shadow).box < 0 ? max(normal.dot(sun), 0.0f) : 0.0f;
            color = Vec(0.9f, 0.1f * hit.box, 0.4f) * (0.2f + 0.8f * light);
        }
        for (int c = 0; c < 3; c++) storef(color[c], GetFrameBuffer() + 3 * p, c);
    }
}
