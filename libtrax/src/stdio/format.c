/* The interpreter of printf's formats. Each conversion's function returns the padding due after it. */
#include "format.h"
#include "../characters.h"
#include "../wide/utf8.h"
#include "console.h"

/* The compiler asks for the second in any object that passes a double to a variadic function. */
IF_LINKED void __trax_put(FILE *stream, char c);
IF_LINKED int __trax_printf_float(struct sink *sink, struct conversion *how, double value);
IF_LINKED void __trax_emit_wide(struct sink *sink, char byte);
IF_LINKED void __trax_measure_in_bytes(struct conversion *how, const char *text);

void __trax_emit(struct sink *sink, char c)
{
    if (RARELY(sink->is_wide))
        return __trax_emit_wide(sink, c);
    if (sink->stream)
        __trax_put(sink->stream, c);
    else if (sink->count < sink->room)
        sink->buffer[sink->count] = c;
    sink->count++;
}

void __trax_emit_text(struct sink *sink, const char *text, int length)
{
    for (int i = 0; i < length; i++)
        __trax_emit(sink, text[i]);
}

static void repeat(struct sink *sink, char c, int count)
{
    for (; count > 0; count--)
        __trax_emit(sink, c);
}

/* A negative limit is none. */
static int length_within(const char *text, int limit)
{
    int length = 0;
    while (length != limit && text[length])
        length++;
    return length;
}

int __trax_begin_field(struct sink *sink, const struct conversion *how, const char *prefix, int body_length)
{
    int prefix_length = length_within(prefix, -1);
    int padding = how->width - prefix_length - body_length, before = how->left ? 0 : padding;
    repeat(sink, ' ', how->zero_padded ? 0 : before);
    __trax_emit_text(sink, prefix, prefix_length);
    repeat(sink, '0', how->zero_padded ? before : 0);
    return padding - before;
}

static int format_text(struct sink *sink, struct conversion *how, const char *text, int length)
{
    how->zero_padded = 0;
    int padding = __trax_begin_field(sink, how, "", length);
    __trax_emit_text(sink, text, length);
    return padding;
}

/* Wide characters print as UTF-8, and the precision never cuts one. */
static int format_wide_text(struct sink *sink, struct conversion *how, const wchar_t *text)
{
    int length = 0, count = 0;
    while (length != how->precision && text[count] &&
           (u32)(length + utf8_length(text[count])) <= (u32)how->precision)
        length += utf8_length(text[count++]);
    how->zero_padded = 0;
    int padding = __trax_begin_field(sink, how, "", length);
    for (; count--; text++)
        for (int following = utf8_length(*text); following--;)
            __trax_emit(sink, utf8_byte(*text, following));
    return padding;
}

static int format_string(struct sink *sink, struct conversion *how, const char *text)
{
    if (!text)
        return format_text(sink, how, "(null)", (u32)how->precision < 6 ? 0 : 6);
    if (sink->is_wide)
        __trax_measure_in_bytes(how, text);
    if (how->is_long)
        return format_wide_text(sink, how, (const wchar_t *)text);
    return format_text(sink, how, text, length_within(text, how->precision));
}

static int format_character(struct sink *sink, struct conversion *how, int c)
{
    how->precision = -1;
    if (how->is_long && c)
        return format_string(sink, how, (const char *)(wchar_t[]){c, 0});
    return format_text(sink, how, (char[]){c}, 1);
}

static int format_integer(struct sink *sink, struct conversion *how, u64 value, u32 base, const char *prefix)
{
    char digits[64], *end = digits + sizeof digits, *first = end;
    for (u64 rest; value; value = rest) {
        rest = value / base;
        *--first = digit_character((u32)value - (u32)rest * base, how->letter == 'X');
    }
    int length = end - first, zeros = (how->precision < 0 ? 1 : how->precision) - length;
    if (zeros <= 0)
        zeros = base == 8 && how->alternate;
    if (how->precision >= 0)
        how->zero_padded = 0;
    int padding = __trax_begin_field(sink, how, prefix, zeros + length);
    repeat(sink, '0', zeros);
    __trax_emit_text(sink, first, length);
    return padding;
}

static u64 next_unsigned(va_list *arguments, int size)
{
    if (size == 8)
        return va_arg(*arguments, u64);
    u32 value = va_arg(*arguments, u32);
    return size == 1 ? value & 0xff : size == 2 ? value & 0xffff : value;
}

static long long next_signed(va_list *arguments, int size)
{
    u64 value = next_unsigned(arguments, size);
    return size == 1   ? (signed char)value
           : size == 2 ? (short)value
           : size == 4 ? (int)value
                       : (long long)value;
}

INLINE int is_floating(char letter) { return to_lower(letter) == 'a' || is_between(to_lower(letter), 'e', 'g'); }

/* Its name is the message of the fault, since a text would take local store from every program. */
__attribute__((noinline)) int __trax_printf_float_not_linked(void) { __builtin_trap(); }

static int convert(struct sink *sink, struct conversion *how, va_list *arguments)
{
    switch (how->letter) {
    case 'd':
    case 'i': {
        long long value = next_signed(arguments, how->size);
        return format_integer(sink, how, value < 0 ? -value : value, 10,
                              (char[]){value < 0 ? '-' : how->sign, 0});
    }
    case 'u':
    case 'o':
        return format_integer(sink, how, next_unsigned(arguments, how->size), how->letter == 'o' ? 8 : 10,
                              "");
    case 'b':
    case 'B':
    case 'x':
    case 'X': {
        u64 value = next_unsigned(arguments, how->size);
        return format_integer(sink, how, value, to_lower(how->letter) == 'b' ? 2 : 16,
                              (char[]){how->alternate && value ? '0' : 0, how->letter, 0});
    }
    case 'p': {
        u32 address = va_arg(*arguments, u32);
        if (!address)
            return format_text(sink, how, "(nil)", 5);
        return format_integer(sink, how, address, 16, (char[]){how->sign, '0', 'x', 0} + !how->sign);
    }
    case 'c': return format_character(sink, how, va_arg(*arguments, int));
    case 's': return format_string(sink, how, va_arg(*arguments, const char *));
    case 'n': __builtin_memcpy(va_arg(*arguments, void *), &(u64){sink->count}, how->size); return 0;
    }
    if (is_floating(how->letter)) {
        double value = va_arg(*arguments, double);
        return __trax_printf_float ? __trax_printf_float(sink, how, value) : __trax_printf_float_not_linked();
    }
    __trax_emit_text(sink, (char[]){'%', how->letter}, how->letter == '%' ? 1 : 2);
    return 0;
}

static const char *parse_flags(const char *format, struct conversion *how)
{
    for (;; format++) {
        if (*format == '-')
            how->left = 1;
        else if (*format == '0')
            how->zero_padded = 1;
        else if (*format == '#')
            how->alternate = 1;
        else if (*format == '+' || *format == ' ')
            how->sign = how->sign == '+' ? '+' : *format;
        else if (*format != '\'')
            return format;
    }
}

static const char *parse_digits(const char *format, int *number)
{
    for (*number = 0; is_digit(*format); format++)
        *number = *number * 10 + *format - '0';
    return format;
}

/* POSIX's "2$", which names an argument. Without one, the position is 0. */
static const char *parse_position(const char *format, int *position)
{
    const char *end = parse_digits(format, position);
    if (*end == '$')
        return end + 1;
    *position = 0;
    return format;
}

static const char *parse_size(const char *format, struct conversion *how)
{
    for (;; format++) {
        if (*format == 'h')
            how->size >>= 1;
        else if (*format == 'j' || *format == 'L' || (*format == 'l' && how->is_long))
            how->size = 8;
        else if (*format == 'l')
            how->is_long = 1;
        else if (*format != 'z' && *format != 't')
            return format;
    }
}

/* Only the conversion that names an argument tells its size. */
static int takes_two_words(const char *format, int wanted)
{
    while (*format) {
        int position;
        if (*format++ != '%')
            continue;
        format = parse_position(format, &position);
        if (position == wanted) {
            struct conversion how = {.size = 4};
            while (*format && !is_between(to_lower(*format), 'a', 'z'))
                format++;
            return is_floating(*parse_size(format, &how)) || how.size == 8;
        }
        format += *format == '%';
    }
    return 0;
}

struct arguments {
    const char *format;
    va_list first, next;
};

/* Position 0 is whichever comes next. */
static va_list *argument_at(struct arguments *arguments, int position)
{
    if (position)
        va_copy(arguments->next, arguments->first);
    for (int passed = 1; passed < position; passed++)
        next_unsigned(&arguments->next, takes_two_words(arguments->format, passed) ? 8 : 4);
    return &arguments->next;
}

static const char *parse_number(const char *format, int *number, struct arguments *arguments)
{
    if (*format != '*')
        return parse_digits(format, number);
    int position;
    format = parse_position(format + 1, &position);
    *number = va_arg(*argument_at(arguments, position), int);
    return format;
}

int __trax_format(struct sink *sink, const char *format, va_list list)
{
    struct arguments arguments = {format};
    va_copy(arguments.first, list);
    va_copy(arguments.next, list);
    for (; *format; format++) {
        if (*format != '%') {
            __trax_emit(sink, *format);
            continue;
        }
        struct conversion how = {.size = 4, .precision = -1};
        int position;
        format = parse_flags(parse_position(format + 1, &position), &how);
        format = parse_number(format, &how.width, &arguments);
        if (how.width < 0)
            how.left = 1, how.width = -how.width;
        if (*format == '.')
            format = parse_number(format + 1, &how.precision, &arguments);
        format = parse_size(format, &how);
        if (!(how.letter = *format))
            return -1;
        repeat(sink, ' ', convert(sink, &how, argument_at(&arguments, position)));
    }
    return sink->count;
}
