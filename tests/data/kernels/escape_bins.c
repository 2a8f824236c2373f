// Mandelbrot escape times index a palette; the last point of each orbit is binned by angle and radius.
#include <math.h>

int escape(int width, int height, double left, double step, const int *palette, int *image, float *polar) {
  int inside = 0;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      double cr = left + x * step, ci = (y - height / 2 + 0.37) * step, zr = 0, zi = 0;
      int n = 0;
      for (; n < 30 && zr * zr + zi * zi <= 4.0; n++) {
        double t = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = t;
      }
      image[y * width + x] = palette[n];
      if (n == 30) { inside++; continue; }
      int sector = (int)floor((atan2(zi, zr) + M_PI) * (8 / M_PI));
      long ring = lroundf(fminf(log2f((float)sqrt(zr * zr + zi * zi)) * 4, 9.0f));
      polar[ring * 17 + sector] += 1;
    }
  return inside;
}
