"""A GPU kernel's launch."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QGroupBox, QLineEdit

from layoutviz.engine.kernel.launch import Launch
from layoutviz.errors import LayoutvizError
from layoutviz.gui.widgets.controls import tooltip
from layoutviz.study.settings import parse_extents

_MEANINGS = {"grid": "Work-groups in x, y and z", "block": "Work-items of one group in x, y and z"}


class LaunchPanel(QGroupBox):
    edited = Signal(object)  # fields of the settings, with their new values
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__("Launch")
        self._launch = Launch()
        self.fields, self.all_groups = {name: QLineEdit() for name in _MEANINGS}, QCheckBox("all groups")
        form = QFormLayout(self)
        form.setVerticalSpacing(3)
        for name, field in self.fields.items():
            field.setAccessibleName(name)
            field.setToolTip(_MEANINGS[name])
            field.editingFinished.connect(partial(self._finished, name))
            form.addRow(name, field)
        form.addRow(self.all_groups)
        self.all_groups.setToolTip(tooltip("Traces every work-group, which is exact but takes longer than a sample."))
        self.all_groups.clicked.connect(lambda is_ticked: self.edited.emit({"all_groups": is_ticked}))
        self.hide()

    @property
    def is_sampled(self) -> bool:
        return bool(self._launch.sampled)

    def show_launch(self, launch: Launch | None, all_groups: bool) -> None:
        self.setVisible(launch is not None)
        self._launch = launch or Launch()
        if launch:
            for name, field in self.fields.items():
                if not (field.hasFocus() and field.isModified()):
                    field.setText(", ".join(map(str, getattr(launch, name))))
            sample = f" (now {launch.sampled:,} of {launch.groups:,})" if launch.sampled else ""
            self.all_groups.setText(f"all groups{sample}")
            self.all_groups.setChecked(all_groups)
            self.all_groups.setVisible(bool(launch.sampled) or all_groups)

    def _finished(self, name: str) -> None:
        """The other extent stays as it is shown. An empty text asks for the default."""
        field = self.fields[name]
        if field.isModified():
            field.setModified(False)
            try:
                extents = parse_extents(name, field.text()) if field.text().strip() else None
            except LayoutvizError as error:
                self.refused.emit(str(error))
            else:
                self.edited.emit({"grid": self._launch.grid, "block": self._launch.block, name: extents})
