/* Quicksort with an insertion sort for short runs, heapsort, and binary search. */
static volatile int size = 500;
static int a[500], b[500];

static void swap(int *x, int *y) { int t = *x; *x = *y; *y = t; }

static void quicksort(int *v, int low, int high)
{
    if (high - low < 8) {
        for (int i = low + 1; i <= high; i++) {
            int key = v[i], j = i - 1;
            while (j >= low && v[j] > key) { v[j + 1] = v[j]; j--; }
            v[j + 1] = key;
        }
        return;
    }
    int pivot = v[(low + high) / 2], i = low, j = high;
    while (i <= j) {
        while (v[i] < pivot) i++;
        while (v[j] > pivot) j--;
        if (i <= j) swap(&v[i++], &v[j--]);
    }
    quicksort(v, low, j);
    quicksort(v, i, high);
}

static void sift(int *v, int root, int n)
{
    for (int child; (child = 2 * root + 1) < n; root = child) {
        if (child + 1 < n && v[child] < v[child + 1]) child++;
        if (v[root] >= v[child]) break;
        swap(v + root, v + child);
    }
}

static int search(const int *v, unsigned n, int key)
{
    unsigned low = 0, high = n;
    while (low < high) {
        unsigned middle = low + (high - low) / 2;
        if (v[middle] < key) low = middle + 1; else high = middle;
    }
    return low;
}

int main(void)
{
    int n = size;
    unsigned seed = 1, sum = 0;
    for (int i = 0; i < n; i++) a[i] = b[i] = (seed = seed * 1664525 + 1013904223) >> 18;
    quicksort(a, 0, n - 1);
    for (int i = n / 2 - 1; i >= 0; i--) sift(b, i, n);
    for (int i = n - 1; i > 0; i--) { swap(b, b + i); sift(b, 0, i); }
    for (int i = 0; i < n; i++) sum = sum * 33 + search(a, n, b[i]) + a[i];
    return sum != 1458783829u;
}
