// A computed-goto scanner that copies each field of a CSV text with Duff's device.
static void widen(unsigned short *to, const unsigned char *from, int count) {
  int passes = (count + 3) / 4;
  switch (count % 4) {
  case 0: do { *to++ = *from++;
  case 3:      *to++ = *from++;
  case 2:      *to++ = *from++;
  case 1:      *to++ = *from++;
          } while (--passes > 0);
  }
}

int split_fields(const unsigned char *p, unsigned short *cells, int *widths) {
  static const void *const action[] = {&&plain, &&comma, &&newline, &&quoted, &&done};
  static const unsigned char kind[256] = {[','] = 1, ['\n'] = 2, ['"'] = 3, [0] = 4};
  const unsigned char *start = p;
  int row = 0, column = 0, last = 0;
plain:
  goto *action[kind[*p++]];
quoted:
  if (!*p) goto fail;
  if (*p++ != '"') goto quoted;
  goto plain;
newline:
  last = 1;
comma:
  if (p - start > 1) widen(cells + (row * 6 + column) * 24, start, p - start - 1);
  widths[column++] += p - start - 1;
  start = p;
  if (last) row++, column = last = 0;
  goto plain;
fail:
  return -1;
done:
  return row;
}
