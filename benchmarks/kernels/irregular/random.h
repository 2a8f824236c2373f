/* A small generator, so that each kernel makes the same data natively and in the tracer. */
static unsigned long long seed = 88172645463325252ULL;

static inline unsigned next_random(void)
{
    seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return seed >> 33;
}
