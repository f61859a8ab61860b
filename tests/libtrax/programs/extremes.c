/* fmin and fmax prefer a number to a NaN, in each form that the optimiser shortens. */
#include <math.h>
#include <stdio.h>

static volatile float values[] = {NAN, -INFINITY, -2, 0.5f, 3, INFINITY};

static void show(double x) { printf("%g ", x == x ? x : NAN); }

int main(void)
{
    for (int i = 0; i < 6; i++, puts("")) {
        float near = -1, far = 4;
        for (int j = 0; j < 6; j++) {
            float a = values[i], b = values[j];
            near = fmaxf(near, fminf(a, b));
            far = fminf(fmaxf(a, b), far);
            show(near), show(far), show(fminf(a, b)), show(fmax(j, a)), show(fminf(fminf(a, 1), b) < 1);
        }
    }
}
