/* A program passes if it prints nothing and returns 0. */
int puts(const char *);
#define TEXT(x) #x
#define LINE_TEXT(line) TEXT(line)
#define CHECK(...) ((__VA_ARGS__) ? 0 : puts(LINE_TEXT(__LINE__)))
#define HAS_TYPE(value, type) _Static_assert(_Generic((value), type: 1, default: 0), #value)
