"""Calls of every distinct signature, compiled by a real compiler, arrive whole and are read right.

The callee checks each argument and the caller the result; the dump must show the same values.
"""

import random

import pytest

from tests.harness import run
from tests.standin.machines import dumped_calls
from tools.catalogue import meanings, signatures
from tools.catalogue.functions import STATUSES
from tools.catalogue.libraries import typed_name

POINTERS = ("ptr", "handle", "stream", "event", "kernel")


class Program:
    def __init__(self, library, version, ilp64):
        self.known = signatures.load(library)
        self.version, self.ilp64 = version, ilp64
        self.random = random.Random(version)
        self.types, self.callees, self.callers, self.expected = {}, [], [], []

    def members(self, struct):
        return signatures.as_of(self.known.structs[struct], self.version).members

    def c_type(self, ctype):
        if ctype in self.known.structs:
            body = "".join(f"{self.c_type(t)} {name};" for name, t in self.members(ctype))
            align = signatures.as_of(self.known.structs[ctype], self.version).head
            self.types[ctype] = f"struct __attribute__((aligned({align}))) {ctype} {{{body}}};"
            return f"struct {ctype}"
        if ctype in POINTERS or ctype[0] == "*":
            return "void *"
        if ctype in self.known.enums or ctype == "int":
            return "int64_t" if ctype == "int" and self.ilp64 else "int32_t"
        plain = {"f32": "float", "f64": "double", "char": "char", "void": "void"}
        return plain.get(ctype) or f"{'u' * (ctype[0] == 'u')}int{ctype[1:]}_t"

    def scalar(self, ctype):
        """A value as C source, and as the dump shows it."""
        if ctype in self.known.enums:
            number, name = self.random.choice(sorted(self.known.enums[ctype].items()))
            return f"(int32_t){number}", name
        if ctype in POINTERS or ctype[0] == "*":
            address = hex(self.random.randrange(1 << 40, 1 << 47))
            return f"(void *){address}", address
        if ctype == "char":
            return (f"'{self.random.choice('NTCLU')}'",) * 2
        if ctype[0] == "f":
            return (str(self.random.randrange(-999, 999) + 0.25),) * 2
        bits = (64 if self.ilp64 else 32) if ctype == "int" else int(ctype[1:])
        number = self.random.getrandbits(bits - 1) * (1 if ctype[0] == "u" else -1)
        return (str(number),) * 2

    def leaves(self, path, ctype):
        if ctype not in self.known.structs:
            return {path: self.scalar(ctype)}
        inner = (self.leaves(f"{path}.{name}", t) for name, t in self.members(ctype))
        return {name: value for values in inner for name, value in values.items()}

    def add(self, symbol, declaration):
        setup, checks, shown = [], [], {}
        for name, ctype in declaration.members:
            # What a pointer to a handle or to a known structure points to must exist.
            is_reference = ctype[0] == "*"
            values = self.leaves(name, ctype.lstrip("*"))
            storage = f"{self.c_type(ctype.lstrip('*'))} {name}_[1];"
            setup += [
                storage,
                *(f"{p.replace(name, name + '_[0]', 1)} = {v[0]};" for p, v in values.items()),
            ]
            for path, (source, text) in values.items():
                if not is_reference:
                    checks.append(f"if ({path} != {source}) abort();")
                    shown[path] = text
                else:
                    shown[path.removeprefix(f"{name}.") if "." in path else f"*{name}"] = text
            if is_reference:
                shown.setdefault(name, None)
        head = declaration.head
        is_plain = head in ("void", "int", *STATUSES)
        result = {} if is_plain else self.leaves("returned", head)
        fill = "".join(f"{path} = {source};" for path, (source, _) in result.items())
        verify = "".join(
            f"if ({path} != {source}) abort();" for path, (source, _) in result.items()
        )
        parameters = ", ".join(f"{self.c_type(t)} {name}" for name, t in declaration.members)
        prototype = f"{self.c_type(head)} {symbol}({parameters or 'void'})"
        declare = "" if head == "void" else f"{self.c_type(head)} returned ="
        give = "" if head == "void" else f"{declare} {{0}}; {fill} return returned;"
        arguments = ", ".join(
            f"{name}_{'' if t[0] == '*' else '[0]'}" for name, t in declaration.members
        )
        self.callees.append(f"{prototype} {{ {''.join(checks)} {give} }}")
        self.callers.append(
            f"{{ {prototype}; {''.join(setup)} {declare} {symbol}({arguments}); {verify} }}"
        )
        self.expected.append((typed_name(symbol), shown))

    def add_distinct(self):
        seen = set()
        for symbol, history in self.known.calls.items():
            declaration = signatures.as_of(history, self.version)
            kinds = ["ptr" if t in POINTERS else t for _, t in declaration.members]
            shape = (declaration.head, *("i32" if t in self.known.enums else t for t in kinds))
            # These follow a pointer that would be random here.
            follows = symbol.startswith("cuGetProcAddress") or any(
                meanings.value_for(directive, typed_name(symbol))
                for directive in ("sized", "gives")
            )
            if shape not in seen and not follows:
                seen.add(shape)
                self.add(symbol, declaration)

    def source(self, body):
        return "\n".join(["#include <stdint.h>\n#include <stdlib.h>", *self.types.values(), *body])


def magma_version_source(version, ilp64):
    integer = "int64_t" if ilp64 else "int32_t"
    return (
        f"void magma_version({integer} *major, {integer} *minor, {integer} *micro)"
        f"{{ *major = 2; *minor = {version % 1000 // 10}; *micro = 0; }}"
    )


@pytest.mark.parametrize(
    ("library", "soname", "version", "ilp64"),
    [
        ("driver", "libother.so", 13020, False),
        ("cudart", "libcudart.so.12", 12090, False),
        ("cudart", "libcudart.so.13", 13020, False),
        ("cublas", "libcublas.so.12", 12090, False),
        ("cublaslt", "libcublasLt.so.13", 13020, False),
        ("cusolver", "libcusolver.so.11", 12090, False),
        ("cusparse", "libcusparse.so.12", 12090, False),
        ("magma", "libmagma.so", 2060, False),
        ("magma", "libmagma.so", 2100, True),
        ("magmasparse", "libmagma_sparse.so", 2100, False),
        ("magmasparse", "libmagma_sparse.so", 2100, True),
    ],
)
def test_arguments_and_results(machine, library, soname, version, ilp64, tmp_path):
    program = Program(library, version, ilp64)
    program.add_distinct()
    callees = [*program.callees, magma_version_source(version, ilp64)]
    (tmp_path / "callee.c").write_text(program.source(callees))
    (tmp_path / "caller.c").write_text(program.source(["int main(void) {", *program.callers, "}"]))
    link = f"-Wl,-soname,{soname}" + ",--default-symver" * soname[-1].isdigit()
    run([machine.compiler, "-w", "-shared", "-fPIC", link, "callee.c", "-o", soname], tmp_path)
    run([machine.compiler, "-w", "caller.c", soname, "-Wl,-rpath,$ORIGIN"], tmp_path)

    machine.trace([tmp_path / "a.out"], tmp_path)

    calls = dumped_calls(tmp_path)
    assert [call.name for call in calls] == [name for name, _ in program.expected]
    for call, (_, shown) in zip(calls, program.expected, strict=True):
        known = {name: text for name, text in call.arguments.items() if shown[name] is not None}
        assert known == {name: shown[name] for name in known}, call.name
        assert bool(call.arguments) == bool(shown), call.name
