/* What the tracer offers to the models of library functions. See docs/library.md.

   A plain load or store in a model is one access, as it is in the user's code, and so are `copy` and `fill`.
   Text is different: a model looks at it with `peek`, which is no access, and then reports the whole stretch at once. */

#pragma once

typedef unsigned long size_t;
typedef unsigned char byte;
#define NULL ((void *)0)
#define HELPER static inline __attribute__((always_inline))

/* Each returns the byte at an address. They differ only in what is made up where nobody gave the contents. */
byte layoutviz_peek_byte(const void *);   /* any byte */
byte layoutviz_peek_word(const void *);   /* a short word */
byte layoutviz_peek_text(const void *);   /* a text of the default size */
byte layoutviz_peek_copied(const void *); /* a short word, even if `strlen` would like more: it must fit a buffer */
byte layoutviz_peek_number(const void *); /* the digits of the default size */

/* Adds one load of so many bytes to the trace. */
void layoutviz_loaded(const void *, size_t);

/* Returns the time in nanoseconds. It is later at each call. */
long layoutviz_clock(void);

/* Returns the least of libstdc++'s bucket counts that is no smaller than the argument. */
size_t layoutviz_bucket_count(size_t);

/* Returns the address of the pointer from which this call's walk through made-up nodes began, given the last node. */
void *layoutviz_start_of_walk(const void *);

void *malloc(size_t);
#define copy __builtin_memcpy
#define fill __builtin_memset
