"""The panels for a kernel's values: its arguments, its threads, its launch on a GPU, and where its objects start."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QGridLayout, QGroupBox, QLabel, QSlider

from layoutviz.engine.kernel.launch import Launch
from layoutviz.errors import LayoutvizError
from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.widgets.controls import (
    PanelSlider,
    ValueField,
    clear_layout,
    column_of,
    plain_label,
    show_or_hide,
    tooltip,
    wrapping_label,
)
from layoutviz.study.inputs.binding import KernelParameter
from layoutviz.study.reports.report import ObjectReport
from layoutviz.study.settings import Settings, parse_extents
from layoutviz.targets.model import CacheLevel
from layoutviz.units import format_size

_GUESSED = "Not given, so layoutviz chose this value. The figures count as an estimate until you enter one."
_ABOUT_OTHERS = "Sets a number that has no row here: a member, a global or a length. 0 makes a pointer null."
_LEAST_SLIDER_END = 16
_LARGEST_ON_A_SLIDER = 1 << 29  # the slider goes to twice the value, and Qt's integers have 32 bits
_MOST_OBJECTS = 16
_LONGEST_NAME = 13
_ABOUT_ADDRESS = (
    "Its address before the passes. No pass moves an object that you place; clear the box to free it again."
)
_ABOUT_THREADS = "The threads of each parallel region that does not fix their number. Each has a core of its own."
_ABOUT_EXTENTS = {"grid": "The {group}s in x, y and z", "block": "The {item}s of one {group} in x, y and z"}


def _label(name: str, remark: str) -> str:
    """Returns a row's label. A long name loses its front, since the members of one struct differ only in their ends."""
    if len(name) > _LONGEST_NAME:
        name = f"…{name[1 - _LONGEST_NAME :]}"
    if not remark:
        return name
    return f"{name} ({remark})" if len(name + remark) <= _LONGEST_NAME else f"{name}\n({remark})"


class _SliderPanel(QGroupBox):
    """For each name, a row with a label, a slider and a box to type in."""

    edited = Signal(str, str)  # the name and its value as text; an empty text leaves the choice to layoutviz

    def __init__(self, title: str, widest_text: str) -> None:
        super().__init__(title)
        self.labels: dict[str, QLabel] = {}
        self.sliders: dict[str, QSlider] = {}
        self.fields: dict[str, ValueField] = {}
        self._widest_text = widest_text
        self._grid = QGridLayout()
        self._column = column_of(self._grid, margins=(6, 4, 6, 4), spacing=3)
        self.setLayout(self._column)
        self._grid.setVerticalSpacing(3)
        self._grid.setColumnStretch(1, 1)

    def set_read_only(self, is_read_only: bool) -> None:
        """Shows the values without sliders, and lets none be typed, as for a capture."""
        for name, field in self.fields.items():
            field.setReadOnly(is_read_only)
            field.setFrame(not is_read_only)
            self.sliders[name].setVisible(not is_read_only)

    def _show_rows(self, names: Sequence[str], *, anew: bool = False) -> None:
        """Builds new rows, unless there are rows with these names already and `anew` is false."""
        self.setVisible(bool(names))
        if list(names) == list(self.fields) and not anew:
            return
        self.labels, self.sliders, self.fields = {}, {}, {}
        clear_layout(self._grid)
        for row, name in enumerate(names):
            self.labels[name] = plain_label()
            slider = self.sliders[name] = PanelSlider(Qt.Orientation.Horizontal)
            slider.setRange(0, 0)
            slider.valueChanged.connect(partial(self._slide, name))
            field = self.fields[name] = ValueField(name, self._widest_text)
            field.entered.connect(partial(self._enter, name))
            for column, part in enumerate((self.labels[name], slider, field)):
                part.setAccessibleName(name)
                self._grid.addWidget(part, row, column)

    def _enter(self, name: str, text: str) -> None:
        if name in self.fields:  # a box that is being replaced loses the focus, which must not count
            self.edited.emit(name, text.strip())

    def _slide(self, name: str, position: int) -> None:
        text = self._text_at(name, position)
        self.fields[name].setText(text)
        self.edited.emit(name, text)

    def _text_at(self, name: str, position: int) -> str:
        """Returns the value that a position of this name's slider stands for."""
        return str(position)


class ParametersPanel(_SliderPanel):
    """A spec's parameters, or a function's scalar arguments."""

    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__("Arguments", "00000000")
        self.other = ValueField("Another argument")
        self.other.setPlaceholderText("another, as m.rows=64 or mask=0")
        self.other.setToolTip(tooltip(_ABOUT_OTHERS))
        self.other.entered.connect(self._enter_other)
        self._column.addWidget(self.other)

    def _enter_other(self, text: str) -> None:
        name, _, value = (part.strip() for part in text.partition("="))
        if name and not value:
            self.failed.emit(f"Give the argument a value, as in {name}=64.")
        elif name:
            self.other.clear()
            self.edited.emit(name, value)

    def offer_others(self, has_others: bool) -> None:
        """Shows or hides the box for arguments that have no row, which only code has."""
        self.other.setVisible(has_others)
        self.setVisible(has_others or bool(self.fields))

    def show_parameters(self, parameters: Sequence[KernelParameter], *, is_new_file: bool) -> None:
        self._show_rows([parameter.name for parameter in parameters], anew=is_new_file)
        for parameter in parameters:
            name, value = parameter.name, parameter.value
            self.labels[name].setText(_label(name, "guessed" if parameter.is_guessed else ""))
            self.labels[name].setToolTip(tooltip(f"{name}. {_GUESSED}" if parameter.is_guessed else name))
            self.fields[name].show_text(str(value))
            slider = self.sliders[name]
            fits = isinstance(value, int) and 0 <= value <= _LARGEST_ON_A_SLIDER
            slider.setEnabled(fits)
            if fits and not slider.isSliderDown():
                with QSignalBlocker(slider):
                    if not slider.maximum() or not slider.minimum() <= value <= slider.maximum():
                        slider.setRange(min(int(value), 1), max(2 * int(value), _LEAST_SLIDER_END))
                    slider.setValue(int(value))


class ThreadsPanel(_SliderPanel):
    """The number of threads. It is hidden for code that starts none."""

    def __init__(self) -> None:
        super().__init__("Threads", "00000000")
        self._show_rows(["threads"])
        self.slider, self.field = self.sliders["threads"], self.fields["threads"]
        self.labels["threads"].setText("number")
        self.setToolTip(tooltip(_ABOUT_THREADS))
        self.note = wrapping_label(FAINT_INK)
        self._column.addWidget(self.note)
        self.hide()

    def show_threads(self, number: int | None, that_ran: int | None) -> None:
        """Shows the number that is set, and says so if the code has chosen another."""
        self.setVisible(number is not None)
        if number is None:
            return
        self.field.show_text(str(number))
        show_or_hide(self.note, f"The code runs {that_ran} in all." if that_ran and that_ran != number else "")
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setRange(1, max(number, self.slider.maximum(), _LEAST_SLIDER_END))
                self.slider.setValue(number)


class ObjectsPanel(_SliderPanel):
    """Where each object starts. A slider moves its object line by line, once through the level's sets."""

    def __init__(self) -> None:
        super().__init__("", "0x000000000")
        self._first_addresses: dict[str, int] = {}  # at the left end of each slider, which is set 0
        self._line_bytes = 1
        self.hide()

    def show_objects(self, objects: Sequence[ObjectReport], placed: Collection[str], level: CacheLevel) -> None:
        """Lists the largest objects, and all that the user has placed."""
        objects = [item for item in objects if not item.count]  # like objects have no one address to move
        largest = {item.name for item in sorted(objects, key=lambda item: -item.bytes)[:_MOST_OBJECTS]}
        shown = [item for item in objects if item.name in largest or item.name in placed]
        self._show_rows([item.name for item in shown])
        self._line_bytes = level.line
        positions = level.sets if level.sets > 1 else level.lines
        for item in shown:
            name, slider = item.name, self.sliders[item.name]
            self.labels[name].setText(_label(name, "placed" if name in placed else ""))
            self.labels[name].setToolTip(tooltip(f"{name}, {format_size(item.bytes)}. {_ABOUT_ADDRESS}"))
            if not slider.isSliderDown():
                self.fields[name].show_text(hex(item.address))
                position = item.address // level.line % positions
                self._first_addresses[name] = item.address - position * level.line
                with QSignalBlocker(slider):
                    slider.setRange(0, positions - 1)
                    slider.setValue(position)

    def _text_at(self, name: str, position: int) -> str:
        return hex(self._first_addresses[name] + position * self._line_bytes)


class LaunchPanel(QGroupBox):
    """A GPU kernel's grid and block, and whether all of its work-groups are traced."""

    edited = Signal(object)  # fields of the settings, with their new values
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__("Launch")
        self._launch = Launch()
        self.fields = {name: ValueField(name) for name in _ABOUT_EXTENTS}
        self.all_groups = QCheckBox("all groups")
        form = QFormLayout(self, verticalSpacing=3)
        for name, field in self.fields.items():
            field.entered.connect(partial(self._enter, name))
            form.addRow(name, field)
        form.addRow(self.all_groups)
        self.all_groups.setToolTip(tooltip("Traces the whole launch, which is exact but takes longer than a sample."))
        self.all_groups.clicked.connect(lambda is_ticked: self.edited.emit({"all_groups": is_ticked}))
        self.hide()

    def show_launch(self, launch: Launch | None, settings: Settings) -> None:
        """Shows the launch. If the one in the settings was refused, it shows that, so that it can be corrected."""
        if not launch and (settings.grid or settings.block):
            launch = Launch(settings.grid or Launch.grid, settings.block or Launch.block)
        self.setVisible(launch is not None)
        self._launch = launch or Launch()
        if launch:
            for name, field in self.fields.items():
                field.show_text(", ".join(map(str, getattr(launch, name))))
                field.setToolTip(_ABOUT_EXTENTS[name].format(group=launch.words.group, item=launch.words.item))
            sample = f" (now {launch.sampled:,} of {launch.groups:,})" if launch.sampled else ""
            self.all_groups.setText(f"all groups{sample}")
            self.all_groups.setChecked(settings.all_groups)
            self.all_groups.setVisible(bool(launch.sampled) or settings.all_groups)

    def _enter(self, name: str, text: str) -> None:
        """Sends the new extents, and fixes the others as they are. An empty text asks for the default."""
        try:
            extents = parse_extents(name, text) if text.strip() else None
        except LayoutvizError as error:
            self.failed.emit(str(error))
        else:
            self.edited.emit({"grid": self._launch.grid, "block": self._launch.block, name: extents})
