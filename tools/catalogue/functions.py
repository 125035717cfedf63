"""Joins signatures, meanings and a calling convention into what the C tables hold."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from . import abi, meanings
from .libraries import Library, typed_name
from .routines import Routine, routine_of
from .signatures import Declaration, Signatures, as_of

SIZE_IN_NEXT_ARGUMENT = 0
_MAKERS = ("allocate", "create")
STATUSES = ("CUresult", "cudaError", "cublasStatus_t", "cusolverStatus_t", "cusparseStatus_t")


@dataclass(frozen=True)
class Field:
    scalar: abi.Scalar
    kind: str
    use: str
    enum: str

    @property
    def is_size(self) -> bool:
        meaning = meanings.value_for("argument", self.scalar.name)
        return meaning == "descriptor" or (self.kind in ("signed", "unsigned") and not meaning)


@dataclass(frozen=True)
class Variant:
    since: int
    ilp64: bool
    fields: tuple[Field, ...]


@dataclass(frozen=True)
class Function:
    symbol: str
    library: Library
    role: str
    routine: Routine
    status_type: str
    stack_bytes: int
    variants: tuple[Variant, ...]


def _field(scalar: abi.Scalar, types: abi.Types, is_result: bool = False) -> Field:
    ctype = "ptr" if scalar.type[0] == "*" else scalar.type
    if ctype in types.signatures.enums:
        return Field(scalar, "enum", "shape", ctype)
    numbers = {"i": "signed", "u": "unsigned", "f": "float"}
    kind = numbers[ctype[0]] if ctype[1:].isdigit() else {"ptr": "pointer"}.get(ctype, ctype)
    varies = kind in ("float", "pointer", "handle", "event")
    return Field(scalar, kind, "result" if is_result else "varying" if varies else "shape", "")


def _listed(scalars: list[abi.Scalar], patterns: list[str]) -> list[abi.Scalar]:
    return [s for s in scalars if any(meanings.matches(p, patterns) for p in s.name.split("."))]


def _fields(
    function: str, declaration: Declaration, types: abi.Types, convention: abi.Convention
) -> Iterator[Field]:
    if declaration.head != "void":
        convention.place_result(types.layout("", declaration.head))
    expects_result = meanings.value_for("role", function) in _MAKERS
    for name, ctype in declaration.members:
        scalars = convention.place(types.layout(name, ctype))
        pointee = ctype[1:] if ctype[0] == "*" else ""
        if followed := meanings.members("follow", pointee):
            scalars = _listed(list(abi.behind(scalars[0], types.layout("", pointee))), followed)
        elif kept := meanings.members("trim", ctype):
            scalars = _listed(scalars, kept)
        elif name == meanings.value_for("sized", function):
            value = replace(scalars[0], type="u64", size=SIZE_IN_NEXT_ARGUMENT, member=0)
            yield _field(value, types, is_result=True)
            continue
        elif name == meanings.value_for("gives", function):
            (given,) = abi.behind(scalars[0], types.layout(name, "f32"))
            yield _field(given, types, is_result=True)
            continue
        elif pointee and expects_result:
            expects_result = False
            (made,) = abi.behind(scalars[0], types.layout(name, pointee))
            yield _field(made, types, is_result=True)
            continue
        yield from (_field(scalar, types) for scalar in scalars)


def _status_type(library: Library, role: str, declaration: Declaration) -> str:
    if not library.is_magma:
        return declaration.head if declaration.head in STATUSES else ""
    # MAGMA returns both statuses and values, such as an index, as its integer type.
    has_info = any("info" in name for name, _ in declaration.members)
    is_status = has_info or library.name == "magmasparse" or role != "compute"
    return "magma_status" if declaration.head == "int" and is_status else ""


def describe(library: Library, signatures: Signatures, symbol: str, machine: str) -> Function:
    history = signatures.calls[symbol]
    name = typed_name(symbol)
    role = meanings.value_for("role", name) or "compute"
    versions = set(history)
    for declaration in history.values():
        for _, ctype in declaration.members:
            changes = signatures.structs.get(ctype.lstrip("*"), {})
            versions |= {since for since in sorted(changes)[1:] if since > min(history)}
    variants, stack_bytes = [], 0
    for version in sorted(versions):
        for ilp64 in (False, True) if library.is_magma else (False,):
            convention = abi.CONVENTIONS[machine]()
            types = abi.Types(signatures, version, ilp64)
            fields = tuple(_fields(name, as_of(history, version), types, convention))
            variants.append(Variant(version, ilp64, fields))
            stack_bytes = max(stack_bytes, convention.stack_bytes)
    status_type = _status_type(library, role, history[max(history)])
    return Function(
        symbol, library, role, routine_of(name), status_type, stack_bytes, tuple(variants)
    )
