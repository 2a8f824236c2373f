void centre(int n, int m, double *samples, double *mean);
double spread(long count, const double *values);
