"""Recognises the calls by which a program starts threads and makes them wait: OpenMP's, POSIX's, C11's and C++'s."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, Module, reachable
from layoutviz.ir.values import Argument, ConstantInt, GlobalRef, Value, symbols_in


class ThreadCall(NamedTuple):
    """What a library's function does, and the positions among a call's operands of the arguments that decide it."""

    action: str
    arguments: tuple[int, ...] = ()


# How the objects are shown that threads make for themselves, and those that the compiler makes for pragmas.
EACH_THREADS = " (each thread's)"
OPENMPS_VARIABLES = "OpenMP's variables"

FORKED_FUNCTION, FIRST_CAPTURED = 3, 4  # operands of `__kmpc_fork_call`
OWN_PARAMETERS = 2  # of a parallel region's function, before those that take what it has captured
CREATING = frozenset(("create", "create_std_thread"))  # the actions that start a thread of the code's own
SETTINGS_FOR_CORES = 83, 84  # the arguments with which glibc's `sysconf` gives their number
STD_THREADS_FUNCTION = re.compile(r"_ZNSt6thread11_State_impl.*6_M_runEv")
_STARTING, _OPENMP = "pthread_create|thrd_create|_ZNSt6thread15_M_start_thread.*", "(__kmpc|GOMP)_.*"
_LOOP = r"_[48]u?"  # the bytes of a loop's counter, and whether it is unsigned
_CALLS = {
    # What clang makes of OpenMP's pragmas
    "__kmpc_fork_call": ThreadCall("fork", (FORKED_FUNCTION,)),
    "__kmpc_push_num_threads": ThreadCall("size_next_team", (3,)),
    "__kmpc_serialized_parallel": ThreadCall("begin_alone"),
    "__kmpc_end_serialized_parallel": ThreadCall("end_alone"),
    f"__kmpc_for_static_init{_LOOP}": ThreadCall("share_statically", (3, 4, 5, 6, 7, 8, 9)),
    f"__kmpc_dispatch_init{_LOOP}": ThreadCall("begin_handing_out", (3, 4, 5, 6, 7)),
    f"__kmpc_dispatch_next{_LOOP}": ThreadCall("next_chunk", (3, 4, 5, 6)),
    "__kmpc_barrier": ThreadCall("wait_for_team"),
    "__kmpc_single": ThreadCall("is_first_at_single"),
    "__kmpc_master": ThreadCall("is_member"),
    "__kmpc_masked": ThreadCall("is_member", (3,)),
    "__kmpc_critical(_with_hint)?": ThreadCall("lock", (3,)),
    "__kmpc_end_critical": ThreadCall("unlock", (3,)),
    "__kmpc_reduce(_nowait)?": ThreadCall("begin_reduction"),
    "__kmpc_end_reduce": ThreadCall("end_reduction_and_wait"),
    "__kmpc_end_reduce_nowait": ThreadCall("end_reduction"),
    r"__kmpc_(global_thread_num|push_proc_bind|for_static_fini|dispatch_deinit|end_(single|master|masked)|flush"
    r"|begin|end)": ThreadCall("nothing"),
    # OpenMP's functions
    "omp_get_thread_num": ThreadCall("member"),
    "omp_get_num_threads": ThreadCall("team_size"),
    "omp_get_max_threads": ThreadCall("usual_team_size"),
    "omp_set_num_threads": ThreadCall("set_usual_team_size", (1,)),
    "omp_set_schedule": ThreadCall("set_schedule", (1, 2)),
    "omp_in_parallel": ThreadCall("is_in_parallel"),
    r"omp_((init|destroy)_(nest_)?lock|[gs]et_(dynamic|nested))": ThreadCall("nothing"),
    # Threads
    "pthread_create": ThreadCall("create", (1, 3, 4)),
    "thrd_create": ThreadCall("create", (1, 2, 3)),
    "_ZNSt6thread15_M_start_threadESt10unique_ptr.*": ThreadCall("create_std_thread", (1, 2)),
    "pthread_join": ThreadCall("join", (1, 2)),
    "thrd_join": ThreadCall("join", (1,)),
    "_ZNSt6thread4joinEv": ThreadCall("join_std_thread", (1,)),
    "_ZNSt6thread6detachEv": ThreadCall("detach_std_thread", (1,)),
    "pthread_exit": ThreadCall("exit", (1,)),
    "thrd_exit": ThreadCall("exit"),
    "pthread_self|thrd_current": ThreadCall("identity"),
    r"omp_get_num_procs|get_nprocs(_conf)?|_ZNSt(3__1)?6thread20hardware_concurrencyEv": ThreadCall("cores"),
    "sysconf": ThreadCall("system_setting", (1,)),
    "u?sleep|nanosleep|thrd_sleep": ThreadCall("sleep"),
    # Waiting
    r"pthread_(mutex|spin)_lock|pthread_rwlock_wrlock|mtx_lock|omp_set_(nest_)?lock": ThreadCall("lock", (1,)),
    "pthread_rwlock_rdlock": ThreadCall("lock_to_read", (1,)),
    r"pthread_(mutex|spin)_trylock|mtx_trylock|omp_test_lock": ThreadCall("try_lock", (1,)),
    r"pthread_(mutex|spin|rwlock)_unlock|mtx_unlock|omp_unset_(nest_)?lock": ThreadCall("unlock", (1,)),
    "pthread_cond_wait|cnd_wait": ThreadCall("wait_for_signal", (1, 2)),
    "_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE": ThreadCall("wait_for_std_signal", (1, 2)),
    "pthread_cond_signal|cnd_signal|_ZNSt18condition_variable10notify_oneEv": ThreadCall("signal", (1,)),
    "pthread_cond_broadcast|cnd_broadcast|_ZNSt18condition_variable10notify_allEv": ThreadCall("signal_all", (1,)),
    "pthread_barrier_init": ThreadCall("size_barrier", (1, 3)),
    "pthread_barrier_wait": ThreadCall("wait_at_barrier", (1,)),
    "sem_init": ThreadCall("set_semaphore", (1, 3)),
    "sem_wait": ThreadCall("take_from_semaphore", (1,)),
    "sem_post": ThreadCall("add_to_semaphore", (1,)),
    r"pthread_(\w*attr_\w+|\w+_(init|destroy)|detach|set\w+|yield)|(mtx|cnd)_(init|destroy)|sem_destroy"
    r"|thrd_(detach|yield)|sched_(yield|setaffinity)|_ZNSt6thread6_StateD\dEv"
    r"|_ZNSt18condition_variable[CD]\dEv": ThreadCall("nothing"),
}
_IN_THE_SOURCE = {
    r"__kmpc_fork_call": "parallel region",
    r"__kmpc_(for_static|dispatch)_\w+": "start or end of a parallel loop",
    r"__kmpc_(end_)?critical\w*": "`omp critical`",
    r"__kmpc_(end_)?(single|master|masked)": "section for one thread",
    r"__kmpc_(end_)?reduce\w*": "reduction",
    r"__kmpc_barrier": "barrier",
}
_NOT_MODELLED = {
    r"__kmpc_(omp_task\w*|(end_)?taskgroup|task\w+)": "OpenMP's tasks",
    r"__kmpc_(fork_teams|push_num_teams\w*)|__tgt_\w+": "OpenMP's `teams` and `target`",
    r"__kmpc_((end_)?ordered|doacross_\w+)": "OpenMP's `ordered`",
    r"__kmpc_cancel\w*": "OpenMP's `cancel`",
    r"__kmpc_copyprivate": "OpenMP's `copyprivate`",
    r"GOMP_\w+": "GCC's OpenMP runtime",
    r"__kmpc_\w+": "this part of OpenMP",
    r"pthread_once|call_once": "`call_once` and `pthread_once`",
    r"pthread_getspecific|tss_get": "a thread's specific data",
    r"pthread_(cancel|kill)": "cancelling a thread",
    r"pthread_\w+_(timed|clock|try)\w+|(cnd|mtx|sem)_(timed|try)\w+": "waiting for a limited time",
    r"_ZNSt28__atomic_futex_unsigned_base.*": "`std::future`",
}


@lru_cache(maxsize=4096)
def thread_call(name: str) -> ThreadCall | None:
    """Returns what the library's function of that name does with threads, or None for any other function."""
    known = next((call for pattern, call in _CALLS.items() if re.fullmatch(pattern, name)), None)
    return known or (ThreadCall("refuse") if construct_not_modelled(name) else None)


def construct_not_modelled(name: str) -> str:
    """Returns the words for what the function of that name is a part of, such as "OpenMP's tasks"."""
    return next((words for pattern, words in _NOT_MODELLED.items() if re.fullmatch(pattern, name)), "")


def openmp_construct(name: str) -> str:
    """Returns what the source has where clang calls the function of that name, such as "barrier", or else nothing."""
    return next((words for pattern, words in _IN_THE_SOURCE.items() if re.fullmatch(pattern, name)), "")


def is_first_of_a_share(load: Value) -> bool:
    """Tells whether it reads the first of a thread's iterations, right after OpenMP has dealt them out from 0."""
    if not isinstance(load, Instruction) or load.opcode != "load":
        return False
    for earlier in reversed(load.block.instructions[: load.block.instructions.index(load)]):
        if re.fullmatch(r"__kmpc_for_static_init_[48]", earlier.callee or ""):
            return earlier.operands[5:6] == [load.pointer] and _starts_at_zero(earlier)
        if earlier.opcode == "store" and earlier.pointer is load.pointer:
            break
    return False


def _starts_at_zero(sharing: Instruction) -> bool:
    before = sharing.block.instructions[: sharing.block.instructions.index(sharing)]
    stored = [store.operands[0] for store in before if store.opcode == "store" and store.pointer is sharing.operands[5]]
    return bool(stored) and isinstance(stored[-1], ConstantInt) and stored[-1].value == 0


def thread_call_of(module: Module, instruction: Instruction) -> ThreadCall | None:
    """Returns the `thread_call` that an instruction makes. The module's own function of such a name is none."""
    name = instruction.callee
    call = thread_call(name) if name and not module.definition(name) else None
    return call if call and max(call.arguments, default=0) < len(instruction.operands) else None


def forked_function(module: Module, instruction: Instruction) -> Function | None:
    """Returns the function that holds a parallel region's code, if this is the call that runs the region."""
    call = thread_call_of(module, instruction)
    named = instruction.operands[FORKED_FUNCTION] if call and call.action == "fork" else None
    return module.definition(named.name) if isinstance(named, GlobalRef) else None


def is_made_for_openmp(function: Function) -> bool:
    """Tells whether clang made the function for a pragma, so that the user knows nothing of it."""
    return bool(re.search(r"\.omp[._]", function.name))


def region_parameters(module: Module, call: Instruction) -> list[tuple[Function, Argument, Value]]:
    """Returns each parameter to which the call passes a value, if it runs a function that was made for OpenMP."""
    if region := forked_function(module, call):
        pairs = zip(region.arguments[OWN_PARAMETERS:], call.operands[FIRST_CAPTURED:], strict=False)
    elif (region := module.definition(call.callee)) and is_made_for_openmp(region):
        pairs = zip(region.arguments, call.operands[1:], strict=False)
    else:
        return []
    return [(region, parameter, value) for parameter, value in pairs]


def symbols_reached(module: Module, *roots: Function) -> set[str]:
    """Returns the functions and variables that these name, directly or through others, such as virtual tables."""

    def named_by(symbol: str) -> Iterator[str]:
        if defined := module.definition(symbol):
            for instruction in defined.instructions():
                yield from (named.name for operand in instruction.operands for named in symbols_in(operand))
        elif (variable := module.globals.get(symbol)) and variable.initialiser:
            yield from (named.name for named in symbols_in(variable.initialiser))

    return reachable([root.name for root in roots], named_by)


def thread_functions(module: Module, *roots: Function) -> list[Function]:
    """Returns the functions with which threads and parallel regions may begin while one of the `roots` runs."""
    symbols = symbols_reached(module, *roots)
    reached = [defined for defined in module.functions.values() if defined.blocks and defined.name in symbols]
    starts = {defined.name for defined in reached if STD_THREADS_FUNCTION.fullmatch(defined.name)}
    for instruction in (instruction for defined in reached for instruction in defined.instructions()):
        call = thread_call_of(module, instruction)
        if call and call.action in ("fork", "create"):
            start = instruction.operands[FORKED_FUNCTION if call.action == "fork" else call.arguments[1]]
            starts |= {start.name} if isinstance(start, GlobalRef) else _pointed_to(module, reached)
    return [defined for defined in reached if defined.name in starts]


def _pointed_to(module: Module, functions: list[Function]) -> set[str]:
    """Returns the symbols whose addresses these functions take, or that some variable holds."""
    values: list[Value] = [variable.initialiser for variable in module.globals.values() if variable.initialiser]
    for instruction in (instruction for function in functions for instruction in function.instructions()):
        values += instruction.operands[1:] if instruction.callee else instruction.operands
    return {symbol.name for value in values for symbol in symbols_in(value)}


def actions_in(module: Module) -> set[str]:
    """Returns the actions of all the `thread_call`s that the module declares."""
    calls = (thread_call(name) for name in module.functions if not module.definition(name))
    return {call.action for call in calls if call}


def uses_threads(module: Module, function: Function, *, with_openmp: bool = True) -> bool:
    """Tells whether a call of the function may start a thread, or come to an OpenMP construct."""
    names = f"{_STARTING}|{_OPENMP}" if with_openmp else _STARTING
    telling = {name for name in module.functions if re.fullmatch(names, name) and not module.definition(name)}
    return bool(telling) and not telling.isdisjoint(symbols_reached(module, function))
