"""Runs emitted IR on this machine, through LLVM's JIT."""

import ctypes
import weakref

import numpy as np

from layoutviz.llvm.binding import llvm, parse_and_verify

_CTYPES = {"i1": ctypes.c_bool, "i32": ctypes.c_int32, "i64": ctypes.c_int64, "ptr": ctypes.c_void_p}
_CTYPES |= {"float": ctypes.c_float, "double": ctypes.c_double, "void": None}


class Native:
    def __init__(self, ir):
        llvm().initialize_native_target()
        llvm().initialize_native_asmprinter()
        machine = llvm().Target.from_default_triple().create_target_machine(opt=0, jit=True)
        self.module = parse_and_verify(
            ir.replace('"target-cpu"', '"was-cpu"').replace('"target-features"', '"was"').encode()
        )
        self.module.triple, self.module.data_layout = machine.triple, str(machine.target_data)
        self.engine = llvm().create_mcjit_compiler(self.module, machine)
        self.engine.finalize_object()
        # Inside a reference cycle the collector would free LLVM's context before the engine, and crash.
        weakref.finalize(self, self.engine.close)

    def array(self, name, dtype, shape):
        """A view of a global."""
        size = int(np.prod(shape)) * np.dtype(dtype).itemsize
        memory = (ctypes.c_char * size).from_address(self.engine.get_global_value_address(name))
        return np.frombuffer(memory, dtype).reshape(shape)

    def call(self, name, *arguments):
        function = self.module.get_function(name)
        types = [_CTYPES[str(argument.type)] for argument in function.arguments]
        result = _CTYPES[str(function.global_value_type.get_function_return())]
        values = [value.ctypes.data if isinstance(value, np.ndarray) else value for value in arguments]
        return ctypes.CFUNCTYPE(result, *types)(self.engine.get_function_address(name))(*values)


def counted_loop_results(ir):
    """Of `f` from `random_counted_c`, for several sizes, with `a` and `b` apart and overlapping."""
    native, results = Native(ir), []
    for n, m, overlap in ((-3, 1, 0), (0, 2, 0), (1, 1, 1), (7, 3, 0), (9, 2, 1), (12, 5, 0)):
        rng = np.random.default_rng(m)
        a, b, c = (rng.integers(-99, 99, 8192).astype(type_) for type_ in (np.int32, np.int32, np.int16))
        returned = native.call("f", n, m, a[4096:], a[4097:] if overlap else b[4096:], c[4096:])
        results.append((returned, a.tobytes(), b.tobytes(), c.tobytes()))
    return results
