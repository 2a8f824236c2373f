/* The engine's steps that are one-at-a-time by nature. `engine/loops.py` has the signature of each. */
#pragma once
typedef long long number;
typedef unsigned long long word;
typedef signed char byte;

enum { EMPTY = -1, NEVER = -1 }; /* as in `events.py` and `line_table.py` */
