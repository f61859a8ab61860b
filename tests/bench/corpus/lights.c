/* A bumpy wall under many point lights, with Blinn's highlights and Reinhard's tone curve. */
#include <math.h>
#include <trax.h>

typedef float vec3[3];
typedef struct { vec3 position, color; } Light;

static Light lights[16];
static int light_count;

static float dot(const vec3 a, const vec3 b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static float normalize(vec3 v)
{
    float length = sqrtf(dot(v, v));
    int i;
    for (i = 0; i < 3; i++)
        v[i] /= length;
    return length;
}

static float power(float x, int n)
{
    float result = 1.0f;
    for (; n; n >>= 1, x *= x)
        if (n & 1)
            result *= x;
    return result;
}

static void shade(const vec3 point, const vec3 normal, vec3 out)
{
    int i, k;
    out[0] = out[1] = out[2] = 0.02f;
    for (i = 0; i < light_count; i++) {
        vec3 l, half;
        float distance, diffuse, specular;
        for (k = 0; k < 3; k++)
            l[k] = lights[i].position[k] - point[k];
        distance = normalize(l);
        diffuse = dot(normal, l);
        if (diffuse <= 0.0f)
            continue;
        half[0] = l[0]; half[1] = l[1]; half[2] = l[2] + 1.0f;
        normalize(half);
        specular = power(dot(normal, half), 20);
        for (k = 0; k < 3; k++)
            out[k] += lights[i].color[k] * (diffuse + specular) / (1.0f + distance * distance);
    }
}

int main(void)
{
    int w = GetXRes(), h = GetYRes(), fb = GetFrameBuffer(), p, k;
    light_count = 4 + h % 3;
    for (k = 0; k < light_count; k++) {
        Light light = {{0.7f * k - 1.5f, (k & 1) - 0.5f, 0.4f}, {0.3f * k, 0.8f, 1.6f - 0.25f * k}};
        lights[k] = light;
    }
    while ((p = atomicinc(0)) < w * h) {
        int x = p % w, y = p / w;
        vec3 point = {4.0f * x / w - 2.0f, 2.0f * y / h - 1.0f, 0.0f}, color;
        vec3 normal = {(x % 5 - 2) * 0.3f, (y % 3 - 1) * 0.4f, 1.0f};
        normalize(normal);
        shade(point, normal, color);
        for (k = 0; k < 3; k++)
            storef(color[k] / (1.0f + color[k]), fb + 3 * p + k, 0);
    }
    return 0;
}
