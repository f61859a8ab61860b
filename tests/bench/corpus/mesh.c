/* An indexed mesh, turned by a matrix and traced with the Moller-Trumbore test. */
#include <trax.h>

#define CROSS(d, a, b) (d[0] = a[1] * b[2] - a[2] * b[1], d[1] = a[2] * b[0] - a[0] * b[2], d[2] = a[0] * b[1] - a[1] * b[0])
#define DOT(a, b) (a[0] * b[0] + a[1] * b[1] + a[2] * b[2])
#define SUB(d, a, b) (d[0] = a[0] - b[0], d[1] = a[1] - b[1], d[2] = a[2] - b[2])

float vertices[6][3] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
unsigned short faces[8][3] = {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4}, {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}};
float turn[3][4] = {{0.8f, 0.0f, 0.6f, 0.0f}, {0.168f, 0.96f, -0.224f, 0.0f}, {-0.576f, 0.28f, 0.768f, 2.5f}};

int hit_triangle(float origin[3], float dir[3], float a[3], float b[3], float c[3], float *t, float *u, float *v)
{
    float edge1[3], edge2[3], tvec[3], pvec[3], qvec[3], det, inverse;
    SUB(edge1, b, a);
    SUB(edge2, c, a);
    CROSS(pvec, dir, edge2);
    det = DOT(edge1, pvec);
    if (det > -1e-6f && det < 1e-6f) return 0;
    inverse = 1.0f / det;
    SUB(tvec, origin, a);
    *u = DOT(tvec, pvec) * inverse;
    if (*u < 0.0f || *u > 1.0f) return 0;
    CROSS(qvec, tvec, edge1);
    *v = DOT(dir, qvec) * inverse;
    if (*v < 0.0f || *u + *v > 1.0f) return 0;
    *t = DOT(edge2, qvec) * inverse;
    return 1;
}

int main(void)
{
    int w = GetXRes(), h = GetYRes(), fb = GetFrameBuffer();
    float world[6][3];
    for (int i = 0; i < 6; i++)
        for (int r = 0; r < 3; r++)
            world[i][r] = DOT(turn[r], vertices[i]) + turn[r][3];
    for (int p = atomicinc(0); p < w * h; p = atomicinc(0)) {
        float origin[3] = {0, 0, 0}, dir[3] = {(float)(p % w) / w - 0.5f, (float)(p / w) / h - 0.5f, 1};
        float best = 1e9f, r = 0.1f, g = 0.1f, b = 0.1f, t, u, v;
        for (int f = 0; f < 8; f++)
            if (hit_triangle(origin, dir, world[faces[f][0]], world[faces[f][1]], world[faces[f][2]], &t, &u, &v) && t < best)
                best = t, r = u, g = v, b = f / 8.0f;
        storef(r, fb + 3 * p, 0);
        storef(g, fb + 3 * p, 1);
        storef(b, fb + 3 * p, 2);
    }
    return 0;
}
