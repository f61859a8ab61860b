/* Enlarges a small texture through a perspective warp, with a bicubic filter. */
#include <trax.h>

#define SIZE 10
static unsigned char texels[SIZE][SIZE][3];
float warp[9] = {9.0f, 2.0f, 0.5f, -1.0f, 11.0f, 1.5f, 0.1f, 0.5f, 1.0f};

static void weights(float t, float w[4])
{
    w[0] = ((-0.5f * t + 1.0f) * t - 0.5f) * t;
    w[1] = (1.5f * t - 2.5f) * t * t + 1.0f;
    w[2] = ((-1.5f * t + 2.0f) * t + 0.5f) * t;
    w[3] = (0.5f * t - 0.5f) * t * t;
}

static int wrap(int i) { return i < 0 ? i + SIZE : i >= SIZE ? i - SIZE : i; }

static void sample(float u, float v, float rgb[3])
{
    int iu = (int)u, iv = (int)v;
    float wu[4], wv[4];
    weights(u - iu, wu);
    weights(v - iv, wv);
    rgb[0] = rgb[1] = rgb[2] = 0;
    for (int j = 0; j < 4; j++)
        for (int i = 0; i < 4; i++) {
            const unsigned char *texel = texels[wrap(iv + j - 1)][wrap(iu + i - 1)];
            for (int c = 0; c < 3; c++)
                rgb[c] += wu[i] * wv[j] * texel[c];
        }
}

int main(void)
{
    int width = GetXRes(), height = GetYRes(), fb = GetFrameBuffer();
    for (int i = 0; i < SIZE * SIZE * 3; i++)
        texels[i / 30][i / 3 % SIZE][i % 3] = i * i * 7 + width;
    for (int p = atomicinc(0); p < width * height; p = atomicinc(0)) {
        float x = (float)(p % width) / width, y = (float)(p / width) / height, rgb[3];
        float z = warp[6] * x + warp[7] * y + warp[8];
        sample((warp[0] * x + warp[1] * y + warp[2]) / z, (warp[3] * x + warp[4] * y + warp[5]) / z, rgb);
        for (int c = 0; c < 3; c++)
            storef(max(0.0f, min(rgb[c] / 255.0f, 1.0f)), fb + 3 * p + c, 0);
    }
    return 0;
}
