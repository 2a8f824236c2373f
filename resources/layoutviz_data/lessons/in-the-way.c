float values[1024], sums[256];
int done;

void count_each(void) {
  for (int i = 0; i < 256; i++) {
    float a = values[4 * i];
    __atomic_fetch_add(&done, 1, __ATOMIC_SEQ_CST);
    float b = values[4 * i + 1];
    __atomic_fetch_add(&done, 1, __ATOMIC_SEQ_CST);
    float c = values[4 * i + 2];
    __atomic_fetch_add(&done, 1, __ATOMIC_SEQ_CST);
    float d = values[4 * i + 3];
    __atomic_fetch_add(&done, 1, __ATOMIC_SEQ_CST);
    sums[i] = a + b + c + d;
  }
}

void load_first(void) {
  for (int i = 0; i < 256; i++) {
    float a = values[4 * i];
    float b = values[4 * i + 1];
    float c = values[4 * i + 2];
    float d = values[4 * i + 3];
    __atomic_fetch_add(&done, 1, __ATOMIC_SEQ_CST);
    __atomic_fetch_add(&done, 1, __ATOMIC_SEQ_CST);
    __atomic_fetch_add(&done, 1, __ATOMIC_SEQ_CST);
    __atomic_fetch_add(&done, 1, __ATOMIC_SEQ_CST);
    sums[i] = a + b + c + d;
  }
}
