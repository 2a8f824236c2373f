// Kernels whose buffers come through pointers in memory. Each reads doubles or floats, 8 or 4 bytes at a time.
#include <list>
#include <numeric>
#include <vector>

struct Point { double x, y, z; };
struct Matrix { int rows, cols; float *data; };
struct Link { Link *next; double value; };
struct Tree { Tree *left, *right; double value; };

double total(const std::vector<double> &v) { double s = 0; for (double x : v) s += x; return s; }
double heights(const std::vector<Point> &v) { double s = 0; for (auto &p : v) s += p.y; return s; }
float between(const float *first, const float *last) { return std::accumulate(first, last, 0.f); }
double chain(const Link *p) { double s = 0; for (; p; p = p->next) s += p->value; return s; }
double ring(const std::list<double> &l) { double s = 0; for (double x : l) s += x; return s; }
double tree(const Tree *t) { return t ? t->value + tree(t->left) + tree(t->right) : 0; }

double columns(const std::vector<std::vector<double>> &m) {
  double s = 0;
  for (std::size_t j = 0; j < m[0].size(); j++)
    for (std::size_t i = 0; i < m.size(); i++) s += m[i][j];
  return s;
}

void scale_rows(int n, double **rows) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) rows[i][j] *= 2;
}

void transpose(const Matrix &a, Matrix &b) {
  for (int i = 0; i < a.rows; i++)
    for (int j = 0; j < a.cols; j++) b.data[j * b.cols + i] = a.data[i * a.cols + j];
}

void smooth(int steps, int n, float *now, float *next) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) next[i] = now[i - 1] + now[i + 1];
    std::swap(now, next);
  }
}
