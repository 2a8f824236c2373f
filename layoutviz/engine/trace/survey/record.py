"""What ran in a survey, and on which made-up inputs. It explains a run that failed or skipped its loops."""

from __future__ import annotations

from layoutviz.engine.trace.survey.survey import Survey


class RunRecord:
    """The record of one survey, which need not have come to its end."""

    def __init__(self, survey: Survey, *, has_jumped: bool = False) -> None:
        state, unknowns = survey.state, survey.state.memory.unknowns
        self.kernel = state.kernel
        self.has_jumped = has_jumped  # over iterations, so code that counts as not run may belong to the whole run
        self.is_cut_short = survey.is_cut_short
        self.sites, self.site_counts = survey.sites, survey.counts
        self.site_objects = {
            site: {survey.objects.all[number].name for number in numbers} for site, numbers in survey.touched.items()
        }
        # Code that neither makes nor decides an access is not run, and its blocks count as 0.
        self.block_counts = survey.block_counts()
        self.exit_call = state.externals.exit_call  # by which the program ended itself, if it did
        self.needed_arguments = frozenset(state.root.routine.parameters)  # by position
        self.invented_sizes = unknowns.sizes
        self.size_readers, self.pointer_readers = unknowns.size_readers, unknowns.pointer_readers
        self.invented_data = {filled.name for filled in survey.objects.all if filled.family in unknowns.data}
        self.assumed_results = state.externals.assumed  # of the functions without a body, by name

    @property
    def length(self) -> int:
        return int(self.site_counts.sum())

    @property
    def guessed_numbers(self) -> dict[str, float]:
        """The numbers that were not given and that decide some address or branch, by name."""
        kernel = self.kernel
        positions = sorted(kernel.guessed_arguments & self.needed_arguments)
        arguments = {kernel.argument_name(position): kernel.arguments[position] for position in positions}
        return arguments | {name: value for name, value in self.invented_sizes.items() if name not in kernel.fields}
