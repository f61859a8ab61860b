// Counts words in an open hash table, and finds edit distances between some.
struct Slice {
    const char *data;
    unsigned size;
    bool operator==(const Slice &other) const {
        if (size != other.size) return false;
        for (unsigned i = 0; i < size; i++)
            if (data[i] != other.data[i]) return false;
        return true;
    }
    const char *begin() const { return data; }
    const char *end() const { return data + size; }
};

template <class Value, unsigned Capacity> class Table {
    struct Entry { Slice key; Value value; } entries[Capacity] = {};
public:
    Value &operator[](Slice key) {
        unsigned hash = 2166136261u;
        for (char c : key) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619u;
        unsigned at = hash % Capacity;
        while (entries[at].key.data && !(entries[at].key == key)) at = (at + 1) % Capacity;
        entries[at].key = key;
        return entries[at].value;
    }
};

template <class T> const T &least(const T &a, const T &b) { return b < a ? b : a; }

static int edit_distance(Slice a, Slice b) {
    int row[32];
    for (unsigned j = 0; j <= b.size; j++) row[j] = j;
    for (unsigned i = 1; i <= a.size; i++) {
        int diagonal = row[0]++;
        for (unsigned j = 1; j <= b.size; j++) {
            int above = row[j];
            row[j] = least(least(above, row[j - 1]) + 1, diagonal + (a.data[i - 1] != b.data[j - 1]));
            diagonal = above;
        }
    }
    return row[b.size];
}

static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

const char *volatile text = "A ray leaves the eye, crosses the picture and meets the nearest surface. Another ray leaves that "
    "surface for the light; if it meets nothing, the surface is lit, and otherwise the surface lies in shadow.";
static Table<int, 61> counts;

int main() {
    unsigned sum = 0;
    for (int round = 0; round < 8; round++) {
        Slice previous{"", 0};
        for (const char *p = text; *p;) {
            if (!is_letter(*p)) { p++; continue; }
            Slice word{p, 0};
            while (is_letter(*p)) p++, word.size++;
            sum = sum * 7 + ++counts[word] + edit_distance(previous, word);
            previous = word;
        }
    }
    return sum != 1877622856u;
}
