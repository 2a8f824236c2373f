"""What a trace rests on that the user did not give."""

from __future__ import annotations

from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.trace.state.externals import NEW_OBJECT
from layoutviz.engine.trace.survey.survey import Surveyor
from layoutviz.units import listed


def not_given(name: str, value: float) -> str:
    return f"{name} was not given, so it is {value:,}; set it with --arg"


def guessed_inputs(kernel: Kernel, survey: Surveyor, needed_arguments: frozenset[int]) -> list[str]:
    """Names each number or content that was made up and that the trace depends on. Addresses are not among them."""
    unknowns = survey.machine.memory.unknowns
    found = [kernel.argument_name(position) for position in sorted(kernel.guessed_arguments & needed_arguments)]
    found += [name for name in unknowns.sizes if name not in kernel.fields]
    found += [name for name, _ in unknowns.data.values()]
    found += [
        f"the result of {name}"
        for name, result in survey.machine.externals.assumed.items()
        if result and result != NEW_OBJECT
    ]
    if kernel.launch and kernel.launch.is_guessed:
        found.append("the launch")
    return list(dict.fromkeys(found))


def assumptions_of(kernel: Kernel, survey: Surveyor) -> list[str]:
    unknowns = survey.machine.memory.unknowns
    found = [
        f"addresses or branches depend on {name}, which holds seeded synthetic data ({filling}); give it with --data"
        for name, filling in unknowns.data.values()
    ]
    found += [not_given(name, value) for name, value in unknowns.sizes.items() if name not in kernel.fields]
    pointees = [
        made.name
        for number, made in enumerate(survey.objects.all)
        if made.kind == "pointee" and made.slot and number in survey.reach and kernel.setup(made.name).address is None
    ]
    if pointees:
        found.append(f"each pointer loaded from memory is taken to lead to an object of its own: {listed(pointees)}")
    if survey.machine.externals.orders_atomics:
        found.append(
            "addresses or branches depend on the order of atomic updates, which is taken to be the work-items'"
        )
    if survey.overruns:
        found.append(f"with the synthetic data, the code reaches outside {listed(list(survey.overruns))}")
    found += [
        f"{name} has no body here, so its own accesses are left out"
        + (f", and its result is {result}" if result else "")
        for name, result in survey.machine.externals.assumed.items()
    ]
    return list(dict.fromkeys(found))
