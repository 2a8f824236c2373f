/* <string.h>, <ctype.h> and the conversions of <stdlib.h>, as glibc has them in the C locale. */
#include "tracer.h"

#define UNLIMITED ((size_t)-1)
#define LONG_MAX 0x7fffffffffffffffUL
#define peek layoutviz_peek_word

/* Characters. The tests return the bit of glibc's table, as its own functions do. */

HELPER int within(int c, int low, int high) { return (unsigned)(c - low) <= (unsigned)(high - low); }
HELPER int is_upper(int c) { return within(c, 'A', 'Z'); }
HELPER int is_lower(int c) { return within(c, 'a', 'z'); }
HELPER int is_letter(int c) { return is_upper(c) || is_lower(c); }
HELPER int is_digit(int c) { return within(c, '0', '9'); }
HELPER int is_space(int c) { return c == ' ' || within(c, '\t', '\r'); }
HELPER int is_visible(int c) { return within(c, '!', '~'); }
HELPER int lowered(int c) { return is_upper(c) ? c + ('a' - 'A') : c; }
HELPER int as_unsigned(int c) { return within(c, -128, -2) ? c + 256 : c; } /* -1 is EOF */

int isupper(int c) { return is_upper(c) ? 0x100 : 0; }
int islower(int c) { return is_lower(c) ? 0x200 : 0; }
int isalpha(int c) { return is_letter(c) ? 0x400 : 0; }
int isdigit(int c) { return is_digit(c) ? 0x800 : 0; }
int isxdigit(int c) { return is_digit(c) || within(lowered(c), 'a', 'f') ? 0x1000 : 0; }
int isspace(int c) { return is_space(c) ? 0x2000 : 0; }
int isprint(int c) { return is_visible(c) || c == ' ' ? 0x4000 : 0; }
int isgraph(int c) { return is_visible(c) ? 0x8000 : 0; }
int isblank(int c) { return c == ' ' || c == '\t' ? 0x1 : 0; }
int iscntrl(int c) { return within(c, 0, 31) || c == 127 ? 0x2 : 0; }
int ispunct(int c) { return is_visible(c) && !is_letter(c) && !is_digit(c) ? 0x4 : 0; }
int isalnum(int c) { return is_letter(c) || is_digit(c) ? 0x8 : 0; }
int tolower(int c) { return lowered(as_unsigned(c)); }
int toupper(int c) { return is_lower(c) ? c - ('a' - 'A') : as_unsigned(c); }

/* Lengths */

/* Returns how many bytes a search has seen if it stopped at `index`, or ran into its `limit`. */
HELPER size_t seen(size_t index, size_t limit) { return index < limit ? index + 1 : limit; }

/* Loads a text, and returns its length, or `limit` if that is less. */
HELPER size_t loaded_length(const char *text, size_t limit) {
  size_t length = 0;
  while ((limit == UNLIMITED || length < limit) && peek(text + length)) length++;
  layoutviz_loaded(text, seen(length, limit));
  return length;
}

size_t strlen(const char *text) {
  size_t length = 0;
  while (layoutviz_peek_text(text + length)) length++;
  layoutviz_loaded(text, length + 1);
  return length;
}

/* Stands for `strlen` on part of an object, such as a name inside a struct, where a long text would not fit. */
size_t layoutviz_strlen_of_part(const char *text) { return loaded_length(text, UNLIMITED); }
size_t strnlen(const char *text, size_t limit) { return loaded_length(text, limit); }

/* Comparisons. The result is the difference of the first bytes that differ. */

enum comparison { BYTES, TEXT, TEXT_IN_ANY_CASE };

HELPER int compared_at(const char *at, enum comparison how) {
  if (how == BYTES) return layoutviz_peek_byte(at);
  return how == TEXT ? peek(at) : lowered(peek(at));
}

HELPER int compare(const char *left, const char *right, size_t limit, enum comparison how) {
  size_t index = 0;
  int difference = 0;
  for (; limit == UNLIMITED || index < limit; index++) {
    int c = compared_at(left + index, how);
    difference = c - compared_at(right + index, how);
    if (difference || (how != BYTES && !c)) break;
  }
  layoutviz_loaded(left, seen(index, limit));
  layoutviz_loaded(right, seen(index, limit));
  return difference;
}

int strcmp(const char *left, const char *right) { return compare(left, right, UNLIMITED, TEXT); }
int strncmp(const char *left, const char *right, size_t limit) { return compare(left, right, limit, TEXT); }
int strcasecmp(const char *left, const char *right) { return compare(left, right, UNLIMITED, TEXT_IN_ANY_CASE); }
int strncasecmp(const char *left, const char *right, size_t limit) {
  return compare(left, right, limit, TEXT_IN_ANY_CASE);
}
int memcmp(const char *left, const char *right, size_t size) { return compare(left, right, size, BYTES); }
int bcmp(const char *left, const char *right, size_t size) { return compare(left, right, size, BYTES); }

/* Searches */

HELPER size_t index_or_length(const char *text, byte wanted) {
  size_t index = 0;
  for (byte c; (c = peek(text + index)) && c != wanted;) index++;
  return index;
}

char *strchrnul(char *text, int wanted) {
  size_t index = index_or_length(text, wanted);
  layoutviz_loaded(text, index + 1);
  return text + index;
}

char *strchr(char *text, int wanted) {
  size_t index = index_or_length(text, wanted);
  layoutviz_loaded(text, index + 1);
  return peek(text + index) == (byte)wanted ? text + index : NULL;
}

char *strrchr(char *text, int wanted) {
  for (size_t left = loaded_length(text, UNLIMITED) + 1; left; left--)
    if (peek(text + left - 1) == (byte)wanted) return text + left - 1;
  return NULL;
}

char *memchr(char *bytes, int wanted, size_t size) {
  size_t index = 0;
  while (index < size && layoutviz_peek_byte(bytes + index) != (byte)wanted) index++;
  layoutviz_loaded(bytes, seen(index, size));
  return index < size ? bytes + index : NULL;
}

char *memrchr(char *bytes, int wanted, size_t size) {
  size_t passed = 0;
  while (passed < size && layoutviz_peek_byte(bytes + size - 1 - passed) != (byte)wanted) passed++;
  char *last_seen = bytes + size - seen(passed, size);
  layoutviz_loaded(last_seen, seen(passed, size));
  return passed < size ? last_seen : NULL;
}

char *strstr(char *text, const char *wanted) {
  size_t length = loaded_length(wanted, UNLIMITED);
  for (size_t start = 0;; start++) {
    size_t matched = 0;
    while (matched < length && peek(text + start + matched) == peek(wanted + matched)) matched++;
    if (matched == length) {
      layoutviz_loaded(text, start + length);
      return text + start;
    }
    if (!peek(text + start + matched)) {
      layoutviz_loaded(text, start + matched + 1);
      return NULL;
    }
  }
}

/* Returns how many characters at the start of a text are all in the set, or all outside it. */
HELPER size_t span(const char *text, const char *set, int inside) {
  size_t members = loaded_length(set, UNLIMITED), index = 0;
  for (byte c; (c = peek(text + index)) && (index_or_length(set, c) < members) == inside;) index++;
  layoutviz_loaded(text, index + 1);
  return index;
}

size_t strspn(const char *text, const char *set) { return span(text, set, 1); }
size_t strcspn(const char *text, const char *set) { return span(text, set, 0); }

char *strpbrk(char *text, const char *set) {
  char *found = text + span(text, set, 0);
  return peek(found) ? found : NULL;
}

/* Copies. Each helper that writes text returns its end. */

HELPER size_t length_to_copy(const char *text, size_t limit) {
  size_t length = 0;
  while ((limit == UNLIMITED || length < limit) && layoutviz_peek_copied(text + length)) length++;
  return length;
}

HELPER char *copy_text(char *to, const char *from) {
  size_t length = length_to_copy(from, UNLIMITED);
  copy(to, from, length + 1);
  return to + length;
}

HELPER char *copy_and_pad(char *to, const char *from, size_t size) {
  size_t length = length_to_copy(from, size), copied = seen(length, size);
  copy(to, from, copied);
  fill(to + copied, 0, size - copied);
  return to + length;
}

HELPER char *copy_at_most(char *to, const char *from, size_t limit) {
  size_t length = length_to_copy(from, limit);
  copy(to, from, seen(length, limit));
  if (length == limit) to[length] = 0;
  return to + length;
}

char *stpcpy(char *to, const char *from) { return copy_text(to, from); }
char *stpncpy(char *to, const char *from, size_t size) { return copy_and_pad(to, from, size); }

char *strcpy(char *to, const char *from) {
  copy_text(to, from);
  return to;
}

char *strncpy(char *to, const char *from, size_t size) {
  copy_and_pad(to, from, size);
  return to;
}

char *strcat(char *to, const char *from) {
  copy_text(to + loaded_length(to, UNLIMITED), from);
  return to;
}

char *strncat(char *to, const char *from, size_t limit) {
  copy_at_most(to + loaded_length(to, UNLIMITED), from, limit);
  return to;
}

char *mempcpy(char *to, const char *from, size_t size) {
  copy(to, from, size);
  return to + size;
}

char *strdup(const char *text) {
  size_t size = length_to_copy(text, UNLIMITED) + 1;
  return copy(malloc(size), text, size);
}

char *strndup(const char *text, size_t limit) {
  char *duplicate = malloc(length_to_copy(text, limit) + 1);
  copy_at_most(duplicate, text, limit);
  return duplicate;
}

/* Numbers. One that does not fit gives the nearest that does, but `errno` is left alone. */

#undef peek
#define peek layoutviz_peek_number

enum conversion { UNSIGNED = 0, SIGNED = 1, BINARY_PREFIX = 2 /* C23 adds `0b` */ };

/* Returns 36, which is a digit in no base, for anything but a digit or a letter. */
HELPER unsigned digit_at(const char *at) {
  int c = lowered(peek(at));
  if (is_digit(c)) return c - '0';
  return is_lower(c) ? c - 'a' + 10 : 36;
}

HELPER int has_prefix(const char *at, int letter, unsigned base) {
  return peek(at) == '0' && lowered(peek(at + 1)) == letter && digit_at(at + 2) < base;
}

HELPER unsigned long parse(const char *text, const char **end, unsigned base, int how) {
  if (base == 1 || base > 36) return 0;
  const char *at = text;
  while (is_space(peek(at))) at++;
  int is_negative = peek(at) == '-';
  if (is_negative || peek(at) == '+') at++;

  if ((base == 0 || base == 16) && has_prefix(at, 'x', 16)) {
    at += 2;
    base = 16;
  } else if (how & BINARY_PREFIX && (base == 0 || base == 2) && has_prefix(at, 'b', 2)) {
    at += 2;
    base = 2;
  } else if (base == 0) {
    base = peek(at) == '0' ? 8 : 10;
  }

  const char *first_digit = at;
  unsigned long value = 0, largest = how & SIGNED ? LONG_MAX + is_negative : ~0UL;
  int is_too_large = 0;
  for (unsigned digit; (digit = digit_at(at)) < base; at++) {
    is_too_large |= value > (largest - digit) / base;
    value = value * base + digit;
  }
  layoutviz_loaded(text, at - text + 1);
  if (end) *end = at > first_digit ? at : text;
  if (is_too_large) return largest;
  return is_negative ? -value : value;
}

long atol(const char *text) { return parse(text, NULL, 10, SIGNED); }
int atoi(const char *text) { return parse(text, NULL, 10, SIGNED); }
long strtol(const char *text, const char **end, int base) { return parse(text, end, base, SIGNED); }
unsigned long strtoul(const char *text, const char **end, int base) { return parse(text, end, base, UNSIGNED); }

long __isoc23_strtol(const char *text, const char **end, int base) {
  return parse(text, end, base, SIGNED | BINARY_PREFIX);
}

unsigned long __isoc23_strtoul(const char *text, const char **end, int base) {
  return parse(text, end, base, UNSIGNED | BINARY_PREFIX);
}
