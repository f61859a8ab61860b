/* A star and a curve, filled by the winding rule with four samples a pixel. */
#include <trax.h>

typedef struct { float x, y; } Point;
typedef struct { Point points[16]; int count; float r, g, b; } Path;

static Point bezier(const Point c[4], float t)
{
    float s = 1 - t, a = s * s * s, b = 3 * s * s * t, d = 3 * s * t * t, e = t * t * t;
    return (Point){a * c[0].x + b * c[1].x + d * c[2].x + e * c[3].x, a * c[0].y + b * c[1].y + d * c[2].y + e * c[3].y};
}

static int winding(const Path *path, Point p)
{
    int turns = 0;
    for (int i = 0, j = path->count - 1; i < path->count; j = i++) {
        Point a = path->points[j], b = path->points[i];
        if ((a.y > p.y) != (b.y > p.y) && p.x < (b.x - a.x) * (p.y - a.y) / (b.y - a.y) + a.x)
            turns += b.y > a.y ? 1 : -1;
    }
    return turns;
}

int main(void)
{
    static Path paths[2] = {{{{0.5f, 0.95f}, {0.2f, 0.1f}, {0.95f, 0.65f}, {0.05f, 0.65f}, {0.8f, 0.1f}}, 5, 0.9f, 0.8f, 0.1f}, {{{0, 0}}, 0, 0.1f, 0.4f, 0.9f}};
    const Point controls[4] = {{0.1f, 0.1f}, {1.6f, 0.9f}, {-0.6f, 0.9f}, {0.9f, 0.1f}};
    int w = GetXRes(), h = GetYRes(), fb = GetFrameBuffer();
    while (paths[1].count < 9) {
        paths[1].points[paths[1].count] = bezier(controls, paths[1].count / 8.0f);
        paths[1].count++;
    }
    for (int p = atomicinc(0); p < w * h; p = atomicinc(0)) {
        float r = 1, g = 1, b = 1;
        for (int k = 0; k < 2; k++) {
            int covered = 0;
            for (int s = 0; s < 4; s++)
                covered += winding(&paths[k], (Point){(p % w + 0.25f + 0.5f * (s % 2)) / w, (p / w + 0.25f + 0.5f * (s / 2)) / h}) != 0;
            float alpha = covered * 0.2f;
            r += (paths[k].r - r) * alpha;
            g += (paths[k].g - g) * alpha;
            b += (paths[k].b - b) * alpha;
        }
        storef(r, fb + 3 * p, 0);
        storef(g, fb + 3 * p, 1);
        storef(b, fb + 3 * p, 2);
    }
    return 0;
}
