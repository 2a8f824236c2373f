"""Tells the functions of the C and C++ libraries, and a GPU's built-ins, from a user's functions of the same name.

A name counts only for a function that the module declares without a body, and with the library's signature.
"""

from __future__ import annotations

import re
from functools import lru_cache

from layoutviz.ir.attributes import call_attributes
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.names import plain_name
from layoutviz.ir.types import F32, F64, I32, I64, VOID, FloatType, PointerType, Type, lane_type
from layoutviz.targets.instruction_set import gpu_target_for

# A signature is written "result:parameters", with a letter for each type: v void, p pointer, i int,
# z size_t or long, f float, d double, l long double. In the maths table, x stands for the last three.
_MATHS_SIGNATURES = {
    "x:x": r"a?(sin|cos|tan)h?|exp(2|10|m1)?|log(2|10|1p|b)?|sqrt|cbrt|erfc?|tgamma|fabs|floor|ceil|trunc|round|rint"
    r"|nearbyint",
    "x:xx": r"atan2|pow|hypot|fmod|remainder|fmin|fmax|fdim|copysign",
    "x:xxx": r"fma",
    "x:xi": r"ldexp",
    "z:x": r"ll?(round|rint)",
}
_SIGNATURES = {
    "p:z": r"malloc|valloc|_Zn[wa][mjy]",
    "p:zz": r"calloc|aligned_alloc|memalign|_Zn[wa][mjy]St11align_val_t",
    "p:zp": r"_Zn[wa][mjy]RKSt9nothrow_t",
    "p:zzp": r"_Zn[wa][mjy]St11align_val_tRKSt9nothrow_t",
    "p:pz": r"realloc",
    "i:pzz": r"posix_memalign",
    "v:p": r"free|_Zd[la]Pv",
    "v:pz": r"_Zd[la]Pv([mjy]|St11align_val_t)",
    "v:pzz": r"_Zd[la]Pv[mjy]St11align_val_t",
    "v:pp": r"_Zd[la]PvRKSt9nothrow_t",
    "v:pzp": r"_Zd[la]PvSt11align_val_tRKSt9nothrow_t",
    "p:piz": r"memset",
    "p:pizz": r"__memset_chk",
    "p:ppz": r"memcpy|memmove",
    "p:ppzz": r"__mem(cpy|move)_chk",
    "i:ppz": r"memcmp|bcmp",
    "z:pzzp": r"fread|fwrite",
    "z:ipz": r"read|write",
    "v:i": r"_?exit|_Exit|quick_exit",
    "i:": r"rand",
    "z:": r"random|lrand48",
    "d:": r"drand48",
    "i:p": r"rand_r|atoi",
    "z:p": r"atoll?|strlen",
    "z:ppi": r"strtou?ll?",
    "i:i": r"abs",
    "z:z": r"ll?abs",
    "p:": r"__errno_location|__errno|__error|_errno",
    "d:d": r"lgamma",
    "f:f": r"lgammaf",
    "l:l": r"lgammal",
}
_ERRNO_FUNCTIONS = frozenset(_SIGNATURES["p:"].split("|"))
_NEW_OR_DELETE = re.compile(r"_Z(n[wa]|d[la]).*")
_COMPLEX_HELPERS = re.compile(r"__(mul|div)[sdx]c3")  # their signatures vary with the ABI
_DEVICE_MATHS = re.compile(r"(rsqrt|powr|lgamma)f?|l?l?abs|_Z3(min|max)(ii|jj|ll|mm)")  # beside the C library's
_OTHER_OPENCL_MATHS = re.compile(
    r"_Z\d+(native_|half_|fast_)?(clamp|mix|step|smoothstep|sign|normalize|cross|dot|length|distance|select|bitselect"
    r"|mad|recip|divide|pown|rootn|(sin|cos|tan)pi|rotate|mul_hi|r?hadd|(add|sub|mad)_sat|abs_diff|min|max"
    r"|convert_\w+?)(Dv\d+_)?[a-z][\w]*"
)
_OPENCL_QUERY = re.compile(
    r"_Z\d+(get_((global|local|group)_id|(global|local|enqueued_local)_size|num_groups|global_offset)j|get_work_dimv"
    r"|__spirv_BuiltIn\w+)"
)
# The functions that the tracer has a model of, under the same name.
_MODELS = (
    r"strn?len|strn?(case)?cmp|strr?chr|strchrnul|strstr|strc?spn|strpbrk|st[rp]n?cpy|strn?cat|strn?dup"
    r"|memcmp|bcmp|memr?chr|mempcpy|ato[il]|(__isoc23_)?strtou?l|qsort(_r)?|bsearch"
    r"|to(lower|upper)|is(upper|lower|alpha|x?digit|space|print|graph|blank|cntrl|punct|alnum)"
    r"|clock_gettime|gettimeofday|time|clock|omp_get_wtime"
    r"|_ZSt18_Rb_tree_(in|de)crementPSt18_Rb_tree_node_base"
    r"|_ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_"
    r"|_ZSt28_Rb_tree_rebalance_for_erasePSt18_Rb_tree_node_baseRS_"
    r"|_ZNSt8__detail15_List_node_base(7_M_hookEPS0_|9_M_unhookEv|11_M_transferEPS0_S1_)"
    r"|_ZSt11_Hash_bytesPKvmm|_ZNKSt8__detail20_Prime_rehash_policy(11_M_next_bktEm|14_M_need_rehashEmmm)"
)
# Those that share another function's model, with that one's name.
_SHARED_MODELS = {
    r"__(st[rp]n?cpy|strn?cat|mempcpy)_chk": r"\1",
    r"atoll": "atol",
    r"((?:__isoc23_)?strto)(?:ll|imax)": r"\1l",
    r"((?:__isoc23_)?strto)(?:ull|umax)": r"\1ul",
    r"(_ZSt18_Rb_tree_(?:in|de)crementP)K(St18_Rb_tree_node_base)": r"\1\2",
    r"MPI_Wtime": "omp_get_wtime",
    r"_ZNSt(6chrono3_V2|3__16chrono)12(steady|system)_clock3nowEv": "layoutviz_nanoseconds",
    r"llvm\.(x86\.rdtsc|read(cycle|steady)counter)": "layoutviz_nanoseconds",
}
_DEVICE_LIBRARY = ("__nv_", "__ocml_", "__ockl_")  # names that C reserves


@lru_cache(maxsize=4096)
def _maths_signature(name: str) -> str:
    for suffix, letter in (("", "d"), ("f", "f"), ("l", "l")):
        for signature, names in _MATHS_SIGNATURES.items():
            if re.fullmatch(f"({names}){suffix}", name):
                return signature.replace("x", letter)
    return ""


@lru_cache(maxsize=4096)
def _signature(name: str) -> str:
    """Returns the signature of the library's function of that name, or "" for a name that is not in the tables."""
    listed = (signature for signature, names in _SIGNATURES.items() if re.fullmatch(names, name))
    return next(listed, "") or _maths_signature(name)


@lru_cache(maxsize=4096)
def model_name(name: str) -> str:
    """Returns the name of the tracer's model of the library function `name`, or "" if it has none."""
    for pattern, model in _SHARED_MODELS.items():
        if match := re.fullmatch(pattern, name):
            return match.expand(model)
    return name if re.fullmatch(_MODELS, name) else ""


def short_name(name: str) -> str:
    """Returns what to call a function that has a model: `_M_hook` for its mangled name, and `strcmp` as it is."""
    match = re.search(r"_Rb_tree_[a-z_]+|_M_[a-z_]+|_Hash_bytes|(steady|system)_clock|rdtsc", name)
    return match[0] if match else name


def is_maths_name(name: str) -> bool:
    """Whether the C library has a function of this name that only computes with numbers."""
    return bool(
        _maths_signature(name) or re.fullmatch(r"l?l?abs|lgamma[fl]?", name) or _COMPLEX_HELPERS.fullmatch(name)
    )


def _is_of_kind(type_: Type, letter: str) -> bool:
    if letter in "pl":
        return isinstance(type_, PointerType if letter == "p" else FloatType)
    types: dict[str, list[Type]] = {"v": [VOID], "i": [I32], "z": [I32, I64], "f": [F32], "d": [F64]}
    return type_ in types[letter]


def _matches(signature: str, result: Type, parameters: list[Type]) -> bool:
    letters, types = signature.replace(":", ""), [result, *parameters]
    return len(letters) == len(types) and all(map(_is_of_kind, types, letters))


def _declaration(module: Module, name: str | None) -> Function | None:
    function = module.functions.get(name or "")
    return function if function and not function.blocks else None


def is_called_as_declared_in_c(call: Instruction) -> bool:
    """Returns False only if the callee has a library function's name, and the call's types are not that function's."""
    signature = _signature(call.callee or "")
    passed = [value.type for value in call.operands[1:]]
    return not signature or _matches(signature, call.type, passed)


def is_namesake(module: Module, name: str) -> bool:
    """Whether the module declares `name` as something else than the library function that is known by that name."""
    function, signature = module.functions.get(name), _signature(name)
    if function is None or not signature or (function.variadic and not function.arguments):  # as in `int rand();`
        return False
    return not _matches(signature, function.return_type, [argument.type for argument in function.arguments])


def library_name(module: Module, call: Instruction) -> str:
    """Returns the name of the C or C++ library function that a pass may take `call` to reach, or "".

    Only the functions in this module's tables are known. `nobuiltin`, as from `-fno-builtin`, rules one out. That does
    not go for `operator new` and `operator delete`, whose contracts bind their replacements too.
    """
    name = call.callee or ""
    if not (_signature(name) and _declaration(module, name) and is_called_as_declared_in_c(call)):
        return ""
    attributes = call_attributes(module, call)
    if "nobuiltin" in attributes and "builtin" not in attributes and not _NEW_OR_DELETE.fullmatch(name):
        return ""
    return name


def gives_address_of_errno(module: Module, call: Instruction) -> bool:
    """Whether it calls `__errno_location`, or another C library's name for that."""
    return call.callee in _ERRNO_FUNCTIONS and _declaration(module, call.callee) is not None


def uses_opencl_library(module: Module) -> bool:
    """Whether a mangled name such as `_Z3logf` means OpenCL's built-in. In C++ and CUDA it is the user's function."""
    if "!opencl.ocl.version" in module.metadata or module.triple.startswith(("spir", "r600")):
        return True
    if "!llvm.ident" in module.metadata:  # clang compiled it, and would have said so if it were OpenCL
        return False
    return bool(gpu_target_for(module.triple)) or any(map(_OPENCL_QUERY.fullmatch, module.functions))


def _is_device_function(module: Module, call: Instruction) -> bool:
    """Whether it calls into a GPU's own library, and hands over only numbers."""
    name = call.callee or ""
    if not _declaration(module, name) or call.type == VOID:
        return False
    if any(isinstance(lane_type(value.type), PointerType) for value in (call, *call.operands[1:])):
        return False
    return name.startswith(_DEVICE_LIBRARY) or (name.startswith("_Z") and uses_opencl_library(module))


def is_complex_helper(module: Module, call: Instruction) -> bool:
    """Whether it calls the compiler's own routine for multiplying or dividing complex numbers."""
    return bool(_COMPLEX_HELPERS.fullmatch(call.callee or "") and _declaration(module, call.callee))


def is_maths_call(module: Module, call: Instruction) -> bool:
    """Whether it calls a maths function of the C library or of a GPU. It does not look at `nobuiltin`."""
    name = call.callee or ""
    if not _declaration(module, name):
        return False
    if _maths_signature(name) or re.fullmatch(r"l?l?abs|lgamma[fl]?", name):
        return is_called_as_declared_in_c(call)
    if is_complex_helper(module, call):
        return True
    plain = plain_name(name)
    return bool(_maths_signature(plain) or _DEVICE_MATHS.fullmatch(plain)) and _is_device_function(module, call)


def is_device_arithmetic(module: Module, call: Instruction) -> bool:
    """Whether it calls a GPU built-in whose result depends only on its arguments and on which work-item asks."""
    name = call.callee or ""
    if not _is_device_function(module, call):
        return False
    is_query = _OPENCL_QUERY.fullmatch(name) or re.fullmatch(r"__ockl_get_(local|global|group|num)_\w+", name)
    return bool(is_query or _OTHER_OPENCL_MATHS.fullmatch(name) or is_maths_call(module, call))
