// The basins of Newton's method for z^3 = 1.
#include <trax.h>

struct Complex {
    float re, im;
    Complex(float re = 0, float im = 0) : re(re), im(im) {}
    Complex operator-(const Complex &o) const { return {re - o.re, im - o.im}; }
    Complex operator*(const Complex &o) const { return {re * o.re - im * o.im, re * o.im + im * o.re}; }
    Complex operator/(const Complex &o) const {
        float d = o.norm();
        return {(re * o.re + im * o.im) / d, (im * o.re - re * o.im) / d};
    }
    float norm() const { return re * re + im * im; }
};

static int basin(Complex z, int &steps) {
    const Complex roots[3] = {{1, 0}, {-0.5f, 0.8660254f}, {-0.5f, -0.8660254f}};
    for (steps = 0; steps < 20; ++steps) {
        for (int k = 0; k < 3; ++k)
            if ((z - roots[k]).norm() < 1e-4f) return k;
        z = z - (z * z * z - Complex(1)) / (Complex(3) * z * z);
    }
    return -1;
}

int main() {
    const int width = GetXRes(), height = GetYRes(), fb = GetFrameBuffer();
    for (int i = atomicinc(0); i < width * height; i = atomicinc(0)) {
        int steps;
        int root = basin(Complex(3.0f * (i % width + 0.3f) / width - 1.5f, 3.0f * (i / width + 0.3f) / height - 1.5f), steps);
        float color[3] = {0, 0, 0};
        if (root >= 0) color[root] = 1.0f - steps / 20.0f;
        for (int c = 0; c < 3; ++c) storef(color[c], fb + 3 * i, c);
    }
}
