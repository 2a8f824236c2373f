"""The statements of a generated kernel.

None has undefined behaviour for the arguments that `programs.random_arguments` gives: integer arithmetic is unsigned,
no float becomes an integer or a NaN, and each loop is trimmed by as much as its subscripts reach beyond it.
"""

from dataclasses import dataclass, field

from support.random_c.arrays import FLOATS, STRUCT, STRUCT_FIELDS

SIGNED_COUNTERS = ("int",) * 8 + ("long", "long", "short")
UNSIGNED_COUNTERS = ("unsigned", "unsigned", "size_t", "size_t", "unsigned char")


@dataclass
class Loop:
    """A counter that stays `before` above 0 and `after` below `bound`."""

    name: str
    bound: str
    before: int = 0
    after: int = 0
    step: int = 1


@dataclass
class Statements:
    """Writes statements over `arrays`, and notes the helper functions that they call."""

    rng: object
    arrays: list
    is_square: bool  # n equals m, and fixed arrays have as many rows as columns
    called: set = field(default_factory=set)

    def chance(self, probability):
        return self.rng.random() < probability

    def call(self, name, *arguments):
        self.called.add(name)
        return f"{name}({', '.join(arguments)})"

    def header(self, loop):
        name, is_signed = loop.name, self.chance(0.7)
        type_ = self.rng.choice(SIGNED_COUNTERS if is_signed else UNSIGNED_COUNTERS)
        signed_bound = "(int)i" if loop.bound == "i" else loop.bound  # an outer counter may be unsigned, and 0
        if is_signed and loop.step == 1 and self.chance(0.1):
            return f"for ({type_} {name} = {signed_bound} - {loop.after + 1}; {name} >= {loop.before}; {name}--)"
        if not loop.after:
            test = f"{name} < {loop.bound}"
        elif is_signed:
            test = f"{name} < {signed_bound} - {loop.after}"
        else:
            test = f"{name} + {loop.after} < {loop.bound}"
        return f"for ({type_} {name} = {loop.before}; {test}; {name} += {loop.step})"

    def nest(self, loops, body):
        for loop in reversed(loops):
            body = [self.header(loop) + " {", *("    " + line for line in body), "}"]
        return body

    def loops_over(self, arrays):
        """A loop over the rows and one over the columns, which fit all of `arrays`."""
        if all(array.is_fixed for array in arrays) and self.chance(0.6):
            return Loop("i", arrays[0].rows), Loop("j", arrays[0].pitch)
        return Loop("i", "n"), Loop("j", "n" if self.is_square else "m")

    def subscript(self, loop):
        """An index below the loop's bound. Several wrap round, but not for the arguments that are traced."""
        name, bound = loop.name, loop.bound
        if self.chance(0.75):
            return name
        forms = [
            (f"{name} - 1", 1, 0),
            (f"{name} + 1", 0, 1),
            (f"{bound} - 1 - {name}", 0, 0),
            (f"{name} + (seq - first)", 0, 2),
            (f"seq + (unsigned){name} - first", 0, 2),
            (f"(int)(seq - first) + {name}", 0, 2),
            (f"(unsigned char)({name} + turns)", 0, 0),
            (f"(signed char)({name} + turns)", 0, 0),
            (f"(unsigned short)({name} + turns * 256u)", 0, 0),
            (f"(unsigned)({name} + ((unsigned long)turns << 24))", 0, 0),
            (f"({name} + seq) % {bound}", 0, 0),
            (f"(unsigned char)({name} + seq) % {bound}", 0, 0),
            (f"{name} / 2", 0, 0),
        ]
        text, before, after = self.rng.choice(forms)
        loop.before, loop.after = max(loop.before, before), max(loop.after, after)
        return text

    def element(self, array, rows, columns):
        if array.is_fixed and self.chance(0.05):
            return array.at("seq - first", self.subscript(columns))
        if self.chance(0.06):  # `shift` is 0 when traced, and otherwise reaches into the next row
            rows.after = max(rows.after, 1)
            return f"{array.flat}[{rows.name} * {array.pitch} + {columns.name} + shift]"
        return array.at(self.subscript(rows), self.subscript(columns))

    def scalar(self, array, element):
        """One number in the element. The first fields of a struct are the busy ones."""
        scalars = array.scalars(element)
        return self.rng.choice(scalars[: self.rng.choice([1, 2, 5])])

    def assignment(self, target, sources):
        place, type_ = target
        terms = [converted(source, type_) for source in sources]
        if type_ in FLOATS:
            value = f"({' + '.join(terms)}) * 0.25f + {self.rng.randint(1, 9)}"
            if self.chance(0.08):
                value = self.call(self.rng.choice(["sqrtf", "fabsf", "halved"]), value)
        else:
            value = f"{self.rng.choice([' + ', ' ^ ', ' * 3 + ']).join(terms)} + {self.rng.randint(1, 9)}"
            if self.chance(0.15):
                value = self.call(self.rng.choice(["mixed", "mixed", "pure", "counted"]), value)
        return f"{place} {self.rng.choice(['=', '+='])} {value};"

    def effect(self, value):
        """A statement that shows when, and how often, it runs."""
        return self.rng.choice(
            [
                lambda: f"sum += {self.call('counted', value)};",
                lambda: f"{self.call('observe', value)};",
                lambda: f"{self.call('observe', value)};",
                lambda: f'printf("%u ", (unsigned)({value}));',
                lambda: f"sum = sum * 31 + {value};",
                lambda: "sum += rand();",
            ]
        )()

    def sweep(self):
        """A nest of two loops, mostly down the columns."""
        arrays = self.rng.choices(self.arrays, k=self.rng.randint(2, 3))
        rows, columns = self.loops_over(arrays)
        target, *sources = (self.scalar(array, self.element(array, rows, columns)) for array in arrays)
        body = [self.assignment(target, sources)]
        if self.chance(0.12):
            body = [
                f"if ({self.rng.choice(['i != j', '(i ^ j) & 1', 'j > shift', sources[0][0] + ' > 40'])})",
                "    " + body[0],
            ]
        if self.chance(0.2):
            body.append(f"sum += {converted(sources[0], 'unsigned')};")
        if self.chance(0.08):
            body.append(self.effect(converted(target, "unsigned")))
        outer, inner = (columns, rows) if self.chance(0.8) else (rows, columns)
        if self.chance(0.05):
            body.append(f"if ({inner.name} > {outer.name} + shift) break;")
        body = self.nest([inner], body)
        if self.chance(0.12):
            body.insert(self.rng.choice([0, len(body)]), self.effect(outer.name))
        return self.nest([outer], body)

    def transpose(self):
        """No order of the loops suits both arrays, so tiles pay."""
        if not self.is_square:
            return self.sweep()
        target, source = self.rng.choice([(self.arrays[0], self.arrays[-1]), (self.arrays[-1], self.arrays[0])])
        rows, columns = self.loops_over([target, source])
        if self.chance(0.1):
            columns.bound = "i"
            elements = target.at("i", "j"), source.at("j", "i")
        else:
            elements = self.element(target, rows, columns), source.at(self.subscript(columns), self.subscript(rows))
        line = self.assignment(self.scalar(target, elements[0]), [self.scalar(source, elements[1])])
        return self.nest([rows, columns], [line])

    def product(self):
        """Three loops, with the running sum in memory or in a variable."""
        arrays = self.rng.choices(self.arrays, k=3)
        rows, columns = self.loops_over(arrays)
        depth = Loop("k", "(n < m ? n : m) / 2")
        elements = arrays[0].at("i", "j"), arrays[1].at("i", "k"), arrays[2].at("k", "j")
        (place, type_), *sources = (self.scalar(*pair) for pair in zip(arrays, elements, strict=True))
        term = " + ".join(converted(source, type_) for source in sources)
        if self.chance(0.5):
            return self.nest([rows, columns, depth], [f"{place} += ({term}) / 8;"])
        summing = self.nest([depth], [f"partial += ({term}) / 8;"])
        return self.nest([rows, columns], [f"{type_} partial = 0;", *summing, f"{place} = partial;"])

    def neighbours(self):
        """Accesses side by side, as after unrolling, at times with a call between them."""
        target, source = self.rng.choices(self.arrays, k=2)
        rows, columns = self.loops_over([target, source])
        width = self.rng.choice([2, 2, 3, 4])
        columns.step, columns.after = width, width - 1
        row, loads, stores = self.subscript(rows), [], []
        for lane in self.rng.sample(range(width), width):
            value, type_ = self.scalar(source, source.at(row, f"j + {lane}"))
            loads.append(f"{type_} v{lane} = {value};")
            stores.append(self.assignment(self.scalar(target, target.at("i", f"j + {lane}")), [(f"v{lane}", type_)]))
        body = (
            loads + stores if self.chance(0.7) else [line for pair in zip(loads, stores, strict=True) for line in pair]
        )
        if self.chance(0.3):
            body.insert(self.rng.randrange(1, len(body)), self.effect("j"))
        return self.nest([rows, columns], body)

    def flat_walk(self):
        """One loop across all the rows, by index or by pointer."""
        array = self.rng.choice(self.arrays)
        step = self.rng.choice([1, 1, 3])
        if self.chance(0.5):
            header = f"for ({self.rng.choice(['int', 'unsigned', 'size_t'])} k = shift; k < {array.count}; k += {step})"
            element = f"{array.flat}[k]"
        else:
            header = f"for ({array.element} *p = {array.flat}; p != {array.flat} + {array.count}; p++)"
            element = "(*p)"
        place = self.scalar(array, element)
        return [header, "    " + self.assignment(place, [place, ("(sum++ & 7)", "unsigned")])]

    def block_operation(self):
        array = self.rng.choice(self.arrays)
        alike = [other for other in self.arrays if other.element == array.element]
        other, size = self.rng.choice(alike), f"sizeof({array.element})"
        forms = [
            f"memset({array.name}, 0, {array.bytes});",
            f"memset({array.name}, 1, n / 2 * {array.pitch} * {size});",
            f"memset(&{array.at('n - 1', '0')}, 0, m * {size});",
            f"memset({array.flat} + shift, 0, (n * m - shift) / 2 * {size});",
            f"memmove(&{array.at('0', '0')}, &{other.at('n - 1', '0')}, m * {size});",
            f"memmove({array.name}, {other.name}, n * m * {size});",
            f"{array.at('n / 2', 'm / 2')} = {other.at('0', 'm - 1')};",
        ]
        if array is not other and "argument" not in (array.storage, other.storage):  # arguments may overlap
            forms += [f"memcpy({array.name}, {other.name}, n * m * {size});"] * 2
        return [self.rng.choice(forms)]

    def output(self):
        array = self.rng.choice(self.arrays)
        if array.element == STRUCT or self.chance(0.3):  # the bytes between a struct's fields have no value
            value = self.scalar(array, array.at("i", "m - 1"))[0]
            return self.nest([Loop("i", "n")], [f'printf("%g ", (double){value});'])
        if self.chance(0.5):
            return [f"fwrite({array.name}, sizeof({array.element}), {array.count}, stdout);"]
        return self.nest([Loop("i", "n")], [f"fwrite(&{array.at('i', '0')}, sizeof({array.element}), m, stdout);"])

    def row_call(self):
        """Hands a row to a function, so that a layout pass must inline it or change it."""
        array = self.rng.choice(self.arrays)
        if array.element == STRUCT:
            return self.nest([Loop("i", "n")], [self.call("touch_item", f"&{array.at('i', 'm / 2')}") + ";"])
        function = "scale_" + array.element.replace(" ", "_")
        return self.nest([Loop("i", "n")], [self.call(function, f"&{array.at('i', '0')}", "m") + ";"])

    def allocations_in_loop(self):
        """Which pointers are equal shows whether an allocation was moved or copied."""
        allocation = self.rng.choice(["malloc(sizeof(unsigned))", "calloc(2, sizeof(unsigned))"])
        columns = self.nest(
            [Loop("j", "8")],
            [f"unsigned *block = {allocation};", *self.nest([Loop("i", "16")], ["cells[i][j] = block;"])],
        )
        tally = [
            "*cells[0][j] = j;",
            "sum += (cells[0][j] == cells[15][j]) + *cells[shift % 16][j];",
            "free(cells[0][j]);",
        ]
        lines = ["static unsigned *cells[16][8];", *columns, *self.nest([Loop("j", "8")], tally)]
        return ["{", *("    " + line for line in lines), "}"]

    def growing_buffer(self):
        array = self.rng.choice(self.arrays)
        value = converted(self.scalar(array, array.at("i", "j")), "unsigned")
        grow = "grown = realloc(grown, (i + 1) * m * sizeof *grown);"
        filling = self.nest([Loop("j", "m")], [f"grown[i * m + j] = {value};"])
        lines = [
            "unsigned *grown = 0;",
            "for (int i = 0; i < n; i++) {",
            *("    " + line for line in [grow, *filling]),
            "}",
            *self.nest([Loop("j", "m"), Loop("i", "n")], ["sum += grown[i * m + j] * (i + 2 * j);"]),
            "free(grown);",
        ]
        return ["{", *("    " + line for line in lines), "}"]

    def ring(self):
        """A byte as the subscript, which wraps round inside its row."""
        update = "sum += ring[i][(unsigned char)(j + seq)] += i + j;"
        lines = ["static unsigned ring[8][256];", *self.nest([Loop("j", "m"), Loop("i", "8")], [update])]
        return ["{", *("    " + line for line in lines), "}"]

    def some(self):
        """The statements of one kernel."""
        rare = [self.flat_walk, self.block_operation, self.block_operation, self.output, self.row_call]
        rare += [self.product, self.allocations_in_loop, self.growing_buffer, self.ring]
        kinds = [self.rng.choice([self.sweep] * 3 + [self.transpose] * 4 + [self.neighbours] * 2)]
        if self.chance(0.5):
            kinds.append(self.rng.choice([*rare, self.sweep, self.neighbours]))
        self.rng.shuffle(kinds)
        return [line for kind in kinds for line in kind()]

    def fill(self, array):
        """Gives each element a value of its own."""
        if self.chance(0.3):
            loops, element, number = [f"for (int k = 0; k < {array.count}; k++)"], f"{array.flat}[k]", "k"
        else:
            loops = [f"for (int i = 0; i < {array.rows}; i++)", f"for (int j = 0; j < {array.pitch}; j++)"]
            element, number = array.at("i", "j"), "i * 37 + j"
        value = f"({number}) * {self.rng.choice([3, 5, 7])} & 127"
        if array.element == STRUCT:
            value = f"({STRUCT}){{{value}, 1, 2, ({number}) & 7, 4, 5, 6}}"
        return [f"{' '.join(loops)} {element} = {value};"]

    def checksum(self, array):
        """Adds to `sum` in a way that depends on each element's value and place."""
        if self.chance(0.25):
            loops, element, weight = [f"for (int k = 0; k < {array.count}; k++)"], f"{array.flat}[k]", "2 * k + 1"
        else:
            loops = [f"for (int i = 0; i < {array.rows}; i++)", f"for (int j = 0; j < {array.pitch}; j++)"]
            element, weight = array.at("i", "j"), "i * 74 + j * 2 + 1"
            self.rng.shuffle(loops)
        scalars = array.scalars(element)
        if len(scalars) > 1 and array.is_local:  # cold fields make another struct layout pay
            scalars = scalars[: self.rng.choice([2, 2, len(STRUCT_FIELDS)])]
        value = " + ".join(self.call("bits_of", text) if type_ in FLOATS else text for text, type_ in scalars)
        return [f"{' '.join(loops)} sum += (unsigned long)({value}) * ({weight});"]


def converted(source, type_):
    """The source as a term for a value of `type_`."""
    text, source_type = source
    if type_ in FLOATS:
        return text if source_type in FLOATS else f"({type_})({text} & 255)"
    return f"({text} > 20 ? 5u : 2u)" if source_type in FLOATS else f"(unsigned){text}"
