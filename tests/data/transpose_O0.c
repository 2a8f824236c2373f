void transpose(int n, const double *in, double *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      out[j * n + i] = in[i * n + j];
}

void clear(int count, double *out) {
  for (int i = 0; i < count; i++)
    out[i] = 0;
}
