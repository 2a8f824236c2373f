#define _GNU_SOURCE
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include "shown.h"

char *__strcpy_chk(char *, const char *, size_t), *__strncat_chk(char *, const char *, size_t, size_t);
char a[32], b[32], out[64];

static void fill(char *text, const char *alphabet, unsigned letters, unsigned longest) {
  unsigned length = below(longest + 1);
  for (unsigned i = 0; i < length; i++) text[i] = alphabet[below(letters)];
  text[length] = 0;
}

static void show_place(const char *found, const char *text) { show(found ? found - text : -1); }

static void show_copy(const char *result) {
  unsigned long sum = result - out;
  for (int i = 0; i < 24; i++) sum = sum * 257 + out[i];
  show(sum);
}

int main(void) {
  int (*volatile through_a_pointer)(const char *, const char *) = strcmp;
  for (int round = 0; round < 20; round++) {
    fill(a, "aaabA\xe9", 6, 9);
    fill(b, "aaabA\xe9", 6, 3);
    size_t n = below(8);
    int c = "abz\xe9"[below(5)];
    show(strlen(a)), show(strlen(a + 1)), show(strnlen(a, n));
    show(strcmp(a, b)), show(strncmp(a, b, n)), show(strcasecmp(a, b)), show(strncasecmp(a, b, n));
    show(memcmp(a, b, n)), show(bcmp(a, b, n)), show(through_a_pointer(b, a));
    show_place(strchr(a, c), a), show_place(strrchr(a, c), a), show_place(strchrnul(a, c), a);
    show_place(memchr(a, c, n), a), show_place(memrchr(a, c, n), a);
    show_place(strstr(a, b), a), show_place(strpbrk(a, b), a), show(strspn(a, b)), show(strcspn(a, b));
    show_copy(strcpy(out, a)), show_copy(strcat(out, b)), show_copy(strncat(out, a, n)), show_copy(stpcpy(out, b));
    show_copy(strncpy(out, a, n)), show_copy(stpncpy(out, b, n)), show_copy(mempcpy(out, a, n));
    show_copy(__strcpy_chk(out, b, 64)), show_copy(__strncat_chk(out, a, n, 64));
    show(strcmp(strdup(a), b)), show(strlen(strndup(a, n)));
  }
  for (int round = 0; round < 40; round++) {
    static const char *starts[] = {"", "", "-", " +", "0x", "\t-0X", "0", "922337203685477580", "-922337203685477580"};
    fill(stpcpy(a, starts[below(9)]), "0123456789789fz ", round % 2 ? 16 : 10, 5);
    int base = (int[]){0, 0, 2, 8, 10, 10, 16, 36, 1}[below(9)];
    char *end = b;
    show((atoi)(a)), show((atol)(a)), show((atoll)(a)), show(strtol(a, &end, base)), show(end == b ? -1 : end - a);
    show(strtoul(a, NULL, base)), show(strtoll(a, NULL, base)), show(strtoumax(a, NULL, base));
  }
  int (*volatile tests[])(int) = {isupper, islower, isalpha, isdigit, isxdigit, isspace, isprint,
                                  isgraph, isblank, iscntrl, ispunct, isalnum,  tolower, toupper};
  for (int c = -128; c < 256; c++) {
    unsigned long sum = 0;
    for (int test = 0; test < 14; test++) sum = sum * 31 + tests[test](c);
    show(sum * 31 + (*__ctype_b_loc())[c] + 7L * (*__ctype_tolower_loc())[c] + 11L * (*__ctype_toupper_loc())[c]);
  }
}
