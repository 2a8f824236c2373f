"""Patches of layouts: each is applied with `patch`, built with clang and run, or else refused for the right reason."""

import shutil
from pathlib import Path

import pytest

from layoutviz.pipeline.edits import Gap, PadRows, Regroup, SwizzleRows, UseHugePages
from layoutviz.study.patches.layouts.field_split import write_regroupings
from layoutviz.study.patches.layouts.pads import write_pads
from layoutviz.study.patches.patch import NoPatch
from support.layout_patches import apply, diff_for, evaluation_of, output_of, patched_alike, refusals

pytestmark = pytest.mark.skipif(not (shutil.which("clang") and shutil.which("patch")), reason="needs clang and patch")


@pytest.fixture(autouse=True)
def in_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pads(*names, by=(0, 3), extents=(8, 16), element_bytes=4):
    return [PadRows(name, element_bytes, extents, by) for name in names]


def missing(text, *parts):
    return [part for part in parts if part not in text]


DECLARED = r"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define N 16
#define AT(a, i, j) a[i][j]
#define MATRIX(name, rows, columns) name[rows + 0][columns + 0]
typedef int grid[8][N];
enum { WIDE = 1 << 4 };
static const unsigned table[8][16] = {{1, 2, 40000}, [2] = {3}};  /* kept */
int plain[8][N], other[8][N], shifted[8][1 << 4], copy[8][WIDE];
static grid first, second;
int MATRIX(by_macro, 8, N), MATRIX(untouched, N, N);
static int cube[4][8][N];
static int sum(int rows, const int (*)[N]);
static int row_sum(const int *row) { int s = 0; for (int j = 0; j < N; j++) s = s * 3 + row[j]; return s; }
static int sum(int rows, const int a[][N]) { int s = 0; for (int i = 0; i < rows; i++) s = s * 5 + row_sum(a[i]); return s; }
static void fill(int n, int a[8][n]) { for (int i = 0; i < 8; i++) for (int j = 0; j < n; j++) a[i][j] = i * 31 + j; }
static void ramp(int *row, int length, int step) { for (int j = 0; j < length; j += step) row[j] = j; }
int kernel(int (*heap)[N]) {
    int local[8][N] = {0}, s = 0;
    for (int j = 0; j < N; j++)
        for (size_t i = 0; i < sizeof plain / sizeof plain[0]; i++) {
            local[i][j] += table[i][j] + AT(plain, i, j) + heap[i][j];
            first[i][j] = by_macro[i][j] = untouched[i][j] = cube[i / 2][i][j] = other[i][j] = local[i][j];
            second[i][j] = shifted[i][j] = j - i;
        }
    memcpy(copy, shifted, sizeof copy);
    for (int i = 0; i < 8; i++) s += local[i][i] + first[i][3] + second[i][1] + copy[i][5] + by_macro[i][2] + cube[1][i][i];
    return s;
}
int main(void) {
    int (*heap)[N] = (int (*)[N])malloc(8 * N * sizeof(int));
    memset(plain, 1, 8 * N * sizeof(int));
    if (!heap) return 1;
    fill(N, heap);
    int longer[99];
    ramp(longer, 99, 1), ramp(plain[2], N, 3), ramp(heap[1], N - 1, 2);
    printf("%d %d\n", kernel(heap), sum(8, plain));
    free((void *)heap);
}
"""


def test_one_extent_grows_wherever_the_type_is_stated(write):
    write("k.c", DECLARED)
    edits = pads("table", "plain", "shifted", "first", "by_macro", "local", "heap")
    text = patched_alike([*edits, *pads("cube", by=(0, 1, 0), extents=(4, 8, 16))], "k.c")
    assert not missing(
        text,
        "static const unsigned table[8][19] = {{1, 2, 40000}, [2] = {3}};  /* kept */",
        "int plain[8][N + 3], other[8][N], shifted[8][(1 << 4) + 3], copy[8][WIDE + 3];",
        "typedef int grid[8][N + 3];",
        "MATRIX(by_macro, 8, N + 3), MATRIX(untouched, N, N);",
        "cube[4][9][N]",
        "const int (*)[N + 3]);",
        "int a[8][n + 3]",
        "(int (*)[N + 3])malloc(8 * (N + 3) * sizeof(int))",
        "#define N 16\n",
    )


BREAKABLE = r"""#include <stdio.h>
#include <string.h>
typedef int grid[8][16];
int counted[8][16], written[8][16], copied[8][16], cast[8][16], walked[8][16], flat[8][16], by_row[8][16], hidden[8][16];
int unbraced[8][16] = {1, 2, 3}, cleared[8][16], below[8][16], strided[8][16], named[8][16], line[128], backed[8][16];
extern int foreign[8][16];
grid typed;
int total(int *p, int n) { int s = 0; for (int k = 0; k < n; k++) s += p[k]; return s; }
void blas(int *first, int pitch); void step(int *p, int n, int by) { for (int k = 0; k < n; k += by) if (p[k]) break; }
int kernel(int owned[8][16], int *pitched, int n) {
    int s = sizeof counted[0] / sizeof counted[0][0] + sizeof(grid);
    fwrite(written, 1, 512, stdout);
    memcpy(line, copied, 512);
    memset(cleared, 0, 512);
    s += ((int *)cast)[20] + total(by_row[0], 128);
    for (int *p = &walked[0][0]; n--; p++) s += *p;
    for (int k = 0; k < 128; k++) s += flat[0][k];
    for (int k = 0; k < 16; k++) s += below[1][k - 1] + pitched[k * 16 + 1];
    blas(&strided[1][0], 16), step(backed[1], 16, n);
#ifdef DUMP
    fwrite(hidden, 1, 512, stdout);
#endif
#pragma acc update host(named[0:8][0:16])
    return s + owned[1][1];
}
"""


def test_no_patch_is_written_for_code_that_a_pad_would_break(write):
    write("k.c", BREAKABLE)
    expected = {
        "counted": "sizeof at k.c:11",
        "typed": "sizeof at k.c:11",
        "written": "fwrite gets written at k.c:12",
        "copied": "memcpy gets",
        "cleared": "size at k.c:14",
        "cast": "cast to another type",
        "by_row": "run on into the next row",
        "backed": "run on into the next row",
        "walked": "steps through",
        "flat": "run on into the next row",
        "below": "run on into the next row",
        "strided": "blas gets",
        "unbraced": "no braces",
        "hidden": "false #if",
        "named": "pragma",
        "foreign": "defined outside",
        "owned": "callers of kernel own",
        "pitched": "callers of kernel own",
    }
    reasons = refusals(write_pads, pads(*expected), "k.c", args={"n": 4})
    assert {name: reason for name, reason in reasons.items() if expected[name] not in reason} == {}


FLAT = r"""#include <stdio.h>
#include <stdlib.h>
#define N 16
#define IDX(i, j) ((i) * N + (j))
static int fixed[8 * N], cube[4 * 8 * N];
static void kernel(int *a, int rows, int n) {
    for (int j = 0; j < n; j++)
        for (int i = 1; i < rows; i++) {
            int *above = a + (i - 1) * n;
            a[i * n + j] += above[j] + *(a + n * i + j) + (j > 0 ? a[i * n + j - 1] : a[i * n - 1]);
            int k = i * n + j;
            a[k] += a[k - n];
        }
    for (int i = 0; i < 8; i++) for (int j = 0; j < N; j++) fixed[IDX(i, j)] = i - j;
    for (int z = 0; z < 4; z++) for (int y = 0; y < 8; y++) for (int x = 0; x < N; x++) cube[(z * 8 + y) * N + x] = z * x + y;
}
int main(int count, char **words) {
    int width = 16;
    if (count > 1) width = atoi(words[1]);
    unsigned s = 0;
    int *m = calloc(8 * width, sizeof *m);
    for (int k = 0; k < 8 * width; k++) m[k] = k % 7;
    kernel(m, 8, width);
    for (int k = 0; k < 8 * width; k++) s = s * 3 + m[k] + fixed[k] + cube[k * 4 + 1];
    printf("%u\n", s);
    free(m);
}
"""


def test_a_flat_array_gets_a_new_pitch(write):
    write("k.c", FLAT)
    edits = [*pads("a", "fixed"), *pads("cube", by=(0, 1, 2), extents=(4, 8, 16))]
    text = patched_alike(edits, "k.c", args={"rows": 8, "n": 16})
    assert not missing(
        text,
        "a[i * (n + 3) + j] += above[j] + *(a + (n + 3) * i + j)",
        "a[i * (n + 3) + j - 1] : a[(i * n - 1) + (i * n - 1) / n * 3]",
        "a[k + i * 3] += a[k - n + (i - 1) * 3];",
        "above = a + (i - 1) * (n + 3);",
        "calloc(8 * (width + 3), sizeof *m)",
        "m[k + k / width * 3] = k % 7",
        "#define IDX(i, j) ((i) * (N + 3) + (j))",
        "cube[(z * 9 + y) * (N + 2) + x]",
    )


CONTAINERS = r"""#include <array>
#include <cstdio>
#include <vector>
constexpr int N = 16;
namespace data { std::array<std::array<int, N>, 8> nested; }
struct Body { float x, y; double mass = 2; char name[12]; };
static void fill(std::vector<int> &v, int n) { for (int i = 0; i < 8; i++) for (int j = 0; j < n; j++) v[i * n + j] = i + j * j; }
int kernel(int n) {
    std::vector<int> flat(n * n);
    std::vector<Body> bodies(n);
    int (*rows)[N] = new int[8][N];
    fill(flat, n);
    int s = 0;
    for (int j = 0; j < N; j++) for (int i = 0; i < 8; i++) data::nested[i][j] = rows[i][j] = flat[i * n + j];
    for (size_t i = 0; i < bodies.size(); i++) bodies[i].mass = bodies[i].x = bodies[i].name[1] = i;
    for (int i = 0; i < 8; i++) s = s * 3 + data::nested[i][i] + rows[i][2] + bodies[i].mass + bodies[i].x + bodies[i].y;
    for (Body &b : bodies) b.x += 1;
    for (auto &b : bodies) b.y = b.x * 2;
    const Body &last = bodies[n - 1];
    s += last.x + last.y;
    delete[] rows;
    return s;
}
int main() { std::printf("%d\n", kernel(16)); }
"""


def test_the_containers_of_cxx(write):
    write("k.cpp", CONTAINERS)
    split = Regroup("bodies.data", (("hot", ("x", "mass")), ("rest", ("y", "name"))))
    text = patched_alike([*pads("nested", "flat.data", "rows"), split], "k.cpp", args={"n": 16})
    assert not missing(
        text,
        "std::array<int, N + 3>",
        "flat(n * (n + 3));",
        "new int[8][N + 3]",
        "bodies_hot[i].mass",
        "&b : bodies_hot)",
        "bodies_rest[b_index].y",
    )


STRUCTS = r"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef struct {
	char alive;   /* or not */
	// where it is
	float x, y;
	double history[4];
	unsigned short age;
} particle;
struct link { char state; double cold[8]; int hot; };
static struct link links[16] = {{.hot = 3}, {.state = 1}};
static particle spare[16];
static void push(particle *, int);
static void push(particle *p, int n) {
	for (int i = 0; i < n; i++) {
		particle *q = &p[i];
		q->x += p[p[i].age].y + links[i].hot;
		q->history[1] = q->x;
	}
}
int kernel(int n) {
	particle *all = (particle *)malloc(n * sizeof(particle));
	if (all == NULL)
		return 0;
	memset(all, 0, n * sizeof *all);
	for (int i = 0; i < n; i++) all[i].y = spare[i].y = all[i].age = n - 1 - i;
	push(all, n);
	push(spare + 1, sizeof spare / sizeof spare[0] - 1);
	int s = 0;
	for (int i = 0; i < n; i++) s = s * 3 + all[i].x + spare[i].history[1] + links[i].state;
	if (n) free(all);
	return s;
}
int main(void) { printf("%d\n", kernel(16)); }
"""


@pytest.mark.parametrize(
    ("groups", "parts"),
    [
        (
            [(name, (name,)) for name in ("alive", "x", "y", "history", "age")],
            ["static unsigned short spare_age[16];", "q_x[0] += p_y[p_age[i]]", "float *all_x = (float *)malloc(n * sizeof(float));"],
        ),
        ([("hot", ("x", "y")), ("rest", ("history", "age", "alive"))], ["\t// where it is\n\tfloat x, y;\n};", "q_hot->x"]),
    ],
)  # fmt: skip
def test_fields_are_split_and_reordered(write, groups, parts):
    write("k.c", STRUCTS)
    edits = [Regroup("all", tuple(groups)), Regroup("links", (("all", ("hot", "state", "cold")),))]
    text = patched_alike(edits, "k.c", args={"n": 16})
    assert not missing(text, "struct link { int hot; char state; double cold[8]; };", *parts)


FIXED_ORDER = r"""#include <stddef.h>
#include <stdio.h>
#define RECORD(name) struct name { char a; double b; char c; }; struct name name##s[8];
RECORD(saved) RECORD(cast) RECORD(sized) RECORD(offset) RECORD(pointed) RECORD(nested) RECORD(hashed) RECORD(loaded)
struct listed { char a; double b; char c; } listeds[8] = {{1, 2, 3}};
struct outer { struct nested inside; } outer;
int hash(const void *bytes);
void add(double *three) { three[1] = 0; }
int kernel(char *buffer) {
    fwrite(saveds, 1, 24, stdout);
    fwrite(&outer, 1, 24, stdout);
    struct loaded *loaded = (struct loaded *)buffer;
    add(&pointeds[0].b);
    return *(char *)casts + sizeof(struct sized) + offsetof(struct offset, c) + hash(hasheds) + loaded->c;
}
"""


def test_no_patch_moves_fields_whose_places_matter(write):
    write("k.c", FIXED_ORDER)
    expected = {"saveds": "fwrite", "casts": "cast", "sizeds": "sizeof", "offsets": "offsetof", "pointeds": "address",
                "nesteds": "fwrite", "hasheds": "hash", "loadeds": "cast", "listeds": "list"}  # fmt: skip
    edits = [Regroup(name, (("all", ("b", "a", "c")),)) for name in expected]
    reasons = refusals(write_regroupings, edits, "k.c")
    assert {name: reason for name, reason in reasons.items() if expected[name] not in reason} == {}


PLACED = r"""#include <stdio.h>
#include <stdlib.h>
static int a[1024], b[1024];  // two
static long table[1 << 20];
static int tile[8][8];
static int kernel(int *from, int *to, long *slots, int **rows) {
    for (int i = 0; i < 64; i++) tile[i / 8][i % 8] = table[i] = rows[i % 4][i] = a[i] = b[i] = to[i] = from[i] + slots[i] + i;
    return a[5] + b[6] + to[7] + table[8] + rows[1][9] + tile[3][1 + 1];
}
/* The driver. */
int main(void) {
    int *x = calloc(1 << 16, sizeof(int)), *y = malloc(4 << 16), *rows[4];
    long *slots = calloc(1 << 19, sizeof *slots);
    for (int i = 0; i < 4; i++) rows[i] = malloc(1024 * sizeof(int));
    for (int turn = 0; turn < 3; turn++) {
        printf("%d\n", kernel(x, y, slots, rows));
        int *old = x; x = y; y = old;
    }
    free(x); free(y); free(slots);
}
"""


def test_gaps_huge_pages_and_a_swizzle(write):
    write("k.c", PLACED)
    gaps = [Gap("a", 4096, 4, 0, 64), Gap("to", 1 << 18, 4, 128, 0), Gap("rows[*]", 4096, 4, 0, 64)]
    others = [UseHugePages("table"), UseHugePages("slots"), SwizzleRows("tile", 8, 0, 3, 1)]
    text = patched_alike([*gaps, *others], "k.c", compiler_flags=("-std=c99",))
    assert not missing(
        text,
        "a[1040], b[1024];",
        "shifted(malloc((4 << 16) + 192), 192)",
        "free(unshifted(x));",
        "malloc(1024 * sizeof(int) + 64)",
        "table[1 << 20] __attribute__((aligned(2 << 20)));",
        "huge_calloc(1 << 19, sizeof *slots)",
        "tile[3][(1 + 1) ^ (3 & 7)]",
        "}\n\n/* The driver. */\n",
    )
    assert output_of("k.c", "-std=c99")


def test_a_header_and_the_files_that_share_it(write, tmp_path):
    (tmp_path / "my include").mkdir()
    write("my include/grid.h", "#define N 16\nextern int grid[8][N];\nint kernel(int a[][N]);\n")
    write(
        "k.c",
        '#include "my include/grid.h"\nint grid[8][N];\nint kernel(int a[][N]) { return a[1][2] + grid[7][3]; }\n',
    )
    write("main.c", '#include <stdio.h>\n#include "my include/grid.h"\nint main(void) { grid[1][2] = 5; grid[7][3] = 60; printf("%d", kernel(grid)); }\n')  # fmt: skip
    write("k2.c", '#include "my include/grid.h"\nint grid[8][N];\nint corner(void) { return grid[7][3]; }\n')
    with pytest.raises(NoPatch, match=r"k\.c uses grid too"):
        diff_for(pads("grid"), "k2.c", function="corner")
    patched_alike(pads("a"), "k.c", "main.c")
    assert (
        Path("my include/grid.h").read_text()
        == "#define N 16\nextern int grid[8][N + 3];\nint kernel(int a[][N + 3]);\n"
    )


def test_the_bytes_around_a_change_stay(write):
    text = b"\xef\xbb\xbfstatic int a[8][16];\t/* caf\xe9 */ static long b[1 << 20];\r\nint kernel(int i) {\r\n\treturn a[i][1]++ + b[i]++;\r\n}"
    path = write("k.c", text)
    apply(diff_for([*pads("a"), UseHugePages("b")], "k.c", args={"i": 1}))
    patched = path.read_bytes()
    assert patched.startswith(b"\xef\xbb\xbf") and patched.endswith(b"\r\n\treturn a[i][1]++ + b[i]++;\r\n}")
    assert b"static int a[8][19];\t/* caf\xe9 */ " in patched and patched.count(b"\n") == patched.count(b"\r\n")


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("k.cu", "#define T 32\n__global__ void kernel_(float *o) {\n  __shared__ float tile[T][T], other[T][T];\n  int x = threadIdx.x;\n"
         "  tile[x][1] = other[x][2] = o[x];\n  __syncthreads();\n  o[x] = tile[1][x] + other[2][x];\n}\n"),
        ("k.cl", "#define T 32\n__kernel void kernel_(__global float *o) {\n  __local float tile[T][T], other[T][T];\n  int x = get_local_id(0);\n"
         "  tile[x][1] = other[x][2] = o[x];\n  barrier(CLK_LOCAL_MEM_FENCE);\n  o[x] = tile[1][x] + other[2][x];\n}\n"),
    ],
)  # fmt: skip
def test_tiles_on_a_gpu(write, name, source):
    write(name, source)
    edits = [*pads("tile", by=(0, 1), extents=(32, 32)), SwizzleRows("other", 32, 0, 5, 1)]
    diff = diff_for(edits, name, function="kernel_", block=(32, 1, 1), grid=(1, 1, 1))
    assert not missing(diff, "float tile[T][T + 1], other[T][T];", "other[x][2 ^ (x & 31)]", "other[2][x ^ (2 & 31)]")


SPEC = '''[params]
N = 16

[structs.body]
x = "f32"
alive = "u8"  # or not
mass = "f64"

[arrays]
A = { type = "u8", shape = [8, "N"] }  # an image
F = { type = "f32", shape = [16, 8], order = "F" }
P = { type = "body", shape = ["N"] }

[arrays.T]
type = "f32"
shape = [8, 8]

[kernel]
code = """
for i in range(8):
    P[i].x += A[i, 3] + F[2, i] + T[i, 7 - i] + P[P[i].alive % 1].mass
"""
'''


@pytest.mark.parametrize("passes", [
    ("padding:pad.A=64,pad.F=4,gap.P=128",), ("struct-layout:layout=soa",), ("struct-layout:layout=split,hot.P=x+mass",),
    ("struct-layout:layout=reorder,hot.P=mass", "swizzle:array=T,granule=1,bits=3,shift=0"),
])  # fmt: skip
def test_a_patched_spec_makes_the_accesses_of_the_pass(write, passes):
    path = write("k.toml", SPEC)
    by_passes = evaluation_of("k.toml", function=None, passes=passes)
    apply(diff_for([change.edit for run in by_passes.runs for change in run.changes], "k.toml", function=None))
    patched = evaluation_of("k.toml", function=None).before
    assert patched.trace.length == by_passes.after.trace.length and "# an image" in path.read_text()
    if "struct-layout:layout=s" in passes[0]:  # the pass keeps the new arrays in one object
        assert "P_alive[i]" in path.read_text()
    else:
        assert addresses(patched) == addresses(by_passes.after)


def addresses(stage):
    return [address % 4096 for chunk in stage.trace.chunks() for address in chunk.address.tolist()]
