"""Tells the symbols of the standard library, which no user can change, from those of a program."""

import re

_C_FUNCTIONS = (
    r"v?(f|s|sn|d|as)?printf|v?[fs]?scanf|f?(puts|putc|getc|gets)|(put|get)char|ungetc|getline|perror"
    r"|f(re|d)?open(64)?|f(close|flush|read|write|seeko?|tello?|eof|error|ileno|stat|sync)|rewind|setv?buf|tmpfile"
    r"|remove|rename|unlink|stat|open(64)?|close|lseek(64)?|p?(read|write)v?(64)?|(send|recv)(to|from|msg)?"
    r"|(m|c|re|v|aligned_)alloc|(posix_)?memalign|free|m(un)?map(64)?|m(advise|lock|protect)"
    r"|mem(set|cpy|move|cmp|r?chr)|b(cmp|zero|copy)|qsort|bsearch|to(lower|upper)|ato(f|i|ll?)"
    r"|str(n?(len|cpy|cat|cmp|casecmp|dup)|r?chr|str|c?spn|pbrk|tok(_r)?|error|ftime|to(d|f|ld|u?ll?))"
    r"|s?rand(om|_r)?|[sdlm]rand48|_?exit|abort|atexit|getenv|getopt(_long)?|getrusage|getpid|sysconf"
    r"|clock(_gettime)?|(diff|local|gm|mk|c)?time|gettimeofday|(u|nano)?sleep|l?l?(abs|div)"
    r"|(a?(sin|cos|tan)h?|sincos|atan2|exp(2|10|m1)?|log(2|10|1p|b)?|pow|sqrt|cbrt|hypot|erfc?|[tl]gamma|fabs|fmod"
    r"|floor|ceil|trunc|l?l?round|l?l?rint|nearbyint|fmin|fmax|fma|copysign|ldexp|frexp|modf|remainder)[fl]?"
    r"|std(in|out|err)|opt(arg|ind|err|opt)"
    r"|(pthread|omp|sched|sem|thrd|mtx|cnd)_\w+|get_nprocs(_conf)?"
)
# Names that begin with two underscores are the implementation's, and so is C++'s namespace `std`.
_RESERVED = r"llvm\..*|__.*|_Z(n[wa]|d[la]).*|_Z(T[VIS])?N?K?(S[tasiod]|9__gnu_cxx|10__cxxabiv1).*"
_STANDARD = re.compile(f"{_C_FUNCTIONS}|{_RESERVED}")


def is_standard(name: str) -> bool:
    """Returns whether an undefined symbol is the C or C++ library's. Rare ones are not recognised."""
    return bool(_STANDARD.fullmatch(name))
