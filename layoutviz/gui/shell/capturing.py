"""Runs `layoutviz capture` in a child process for the dialog, and opens what it saves."""

from __future__ import annotations

import os
import shlex
import signal
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from layoutviz.errors import LayoutvizError
from layoutviz.gui.inputs.capture_dialog import CaptureDialog
from layoutviz.gui.shell.controller import Controller
from layoutviz.gui.shell.preferences import Preferences
from layoutviz.gui.widgets.controls import Notice, timer_for
from layoutviz.readers.capture_file import CAPTURE_SUFFIX
from layoutviz.readers.examples import is_bundled
from layoutviz.study.live.capture_form import CaptureForm, CaptureOutput
from layoutviz.study.live.typed_words import flags_text, folder_of
from layoutviz.study.settings import Settings

_NEEDS_LINUX = "Capturing a run needs Linux. A capture that was made there opens on any system."
_CRASHED = "The capture ended unexpectedly: it crashed, or memory ran out."
_SHOW_MILLISECONDS = 100  # between two updates of the dialog, however much the program prints
_PATIENCE_MILLISECONDS = 5000  # from an interrupt until the command is killed


class CaptureProcess(QObject):
    """One run of the command at a time. The program's output and the command's own arrive as one stream."""

    ended = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.output: CaptureOutput | None = None
        self.is_stopping = False
        self._process = QProcess(self)
        self._process.setProcessChannelMode(QProcess.ProcessChannelMode.MergedChannels)
        self._process.readyReadStandardOutput.connect(self._read)
        self._process.finished.connect(self._finish)
        self._process.errorOccurred.connect(self._fail)
        self._killer = timer_for(self, self._process.kill, _PATIENCE_MILLISECONDS, once=True)

    @property
    def is_running(self) -> bool:
        return self._process.state() != QProcess.ProcessState.NotRunning

    def start(self, form: CaptureForm) -> None:
        program, *arguments = form.command()
        self.output, self.is_stopping = CaptureOutput(form.output_path), False
        self._process.setWorkingDirectory(form.folder)
        self._process.setStandardInputFile(str(form.path(form.standard_input or os.devnull)))
        self._process.setUnixProcessParameters(QProcess.UnixProcessFlag.ResetSignalHandlers)  # it must heed SIGINT
        self._process.start(program, arguments)

    def stop(self) -> None:
        """Interrupts the command, which then ends the program and removes its own files."""
        if self.is_running and not self.is_stopping:
            self.is_stopping = True
            self._killer.start()
            if process_id := self._process.processId():
                os.kill(process_id, signal.SIGINT)

    def stop_and_wait(self) -> None:
        self.stop()
        if self.is_running and not self._process.waitForFinished(_PATIENCE_MILLISECONDS):
            self._process.kill()
            self._process.waitForFinished()

    def _read(self) -> None:
        assert self.output
        self.output.take(bytes(self._process.readAllStandardOutput().data()))

    def _finish(self) -> None:
        self._killer.stop()
        self.ended.emit()

    def _fail(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart and self.output:
            self.output.take(f"layoutviz: it could not be started: {self._process.errorString()}\n".encode())
            self.ended.emit()


def _first_form(settings: Settings | None) -> CaptureForm:
    """Returns the form for an input that has not been captured before."""
    if settings is None:
        return CaptureForm(folder=os.getcwd(), output=f"run{CAPTURE_SUFFIX}")
    folder = folder_of(settings.file)
    if settings.file.endswith(CAPTURE_SUFFIX):
        return CaptureForm(folder=str(folder), output=f"run{CAPTURE_SUFFIX}")
    name = folder.name if settings.has_several_files else Path(settings.file).stem
    program = shlex.join(map(os.path.abspath, settings.files))
    return CaptureForm(program, folder=str(folder), output=name + CAPTURE_SUFFIX)


class CaptureCommands(QObject):
    """Fills the dialog in, runs what it asks for, and remembers that for the input and for the capture."""

    failed = Signal(str)

    def __init__(
        self,
        parent: QWidget,
        controller: Controller,
        preferences: Preferences,
        notice: Notice,
        open_file: Callable[[str], None],
    ) -> None:
        super().__init__(parent)
        self._controller, self._preferences = controller, preferences
        self._notice, self._open_file = notice, open_file
        self.dialog = CaptureDialog(parent)
        self.dialog.run_asked.connect(self._run)
        self.process = CaptureProcess(self)
        self.process.ended.connect(self._end)
        self.dialog.stop_asked.connect(self.process.stop)
        self.dialog.rejected.connect(self._cancel)
        self._timer = timer_for(self, self._show_run, _SHOW_MILLISECONDS)
        self._input: str | None = None  # the file that the form was filled in for
        self._saved: Path | None = None  # the capture of the latest run, once it is written

    def reveal(self) -> None:
        if sys.platform != "linux":
            self.failed.emit(_NEEDS_LINUX)
            return
        if not (self.process.is_running or self.dialog.isVisible()):
            self._fill_in()
        self.dialog.show()
        self.dialog.activateWindow()

    def _fill_in(self) -> None:
        """Shows the form as it was last used for the open input, with the flags and the function chosen since."""
        request = self._controller.request
        settings = request.settings if request and not is_bundled(request.settings.file) else None
        file = os.path.abspath(settings.file) if settings else None
        form = (self._preferences.capture_form(file) if file else None) or _first_form(settings)
        # A binary that was chosen in place of the sources has been compiled already.
        if settings and settings.compiler_flags and form.program.startswith(_first_form(settings).program):
            form = replace(form, flags=flags_text(form.path(""), settings.compiler_flags))
        if settings and settings.function:
            form = replace(form, function=settings.function)
        if file not in (self._input, str(self._saved)):  # the last run was of another program
            self.dialog.list_functions([])
            self.dialog.show_output(None)
            self.dialog.show_idle("")
            self.dialog.error.say("")
        self._input = file
        self.dialog.show_form(form)
        self.dialog.boxes["arguments" if form.program else "program"].setFocus()

    def _run(self) -> None:
        form, document = self.dialog.form, self._controller.flushed_document()
        try:
            form.command()
        except LayoutvizError as error:
            self.dialog.error.say(str(error))
            return
        if document and document.has_draft and not self._agrees("Your edited text is not saved. Run without it?"):
            return
        if os.path.exists(form.output_path) and not self._agrees("A capture of that name exists. Replace it?"):
            return
        if self._input and not self._input.endswith(CAPTURE_SUFFIX):
            self._preferences.keep_capture_form(self._input, form)
        self._saved = None
        self.dialog.error.say("")
        self._timer.start()
        self.process.start(form)
        self._show_run()

    def _agrees(self, question: str) -> bool:
        return QMessageBox.question(self.dialog, "Capture a run", question) == QMessageBox.StandardButton.Yes

    def _cancel(self) -> None:
        """Closing the dialog cancels the capture. Once that is saved, the notice offers to stop the program."""
        if not self._saved:
            self.process.stop()

    def _show_run(self) -> None:
        output = self.process.output
        assert output
        if output.is_saved and not self._saved:
            self._open_capture()
        self.dialog.show_output(output)
        if not self.process.is_running:
            return
        if self.process.is_stopping:
            self.dialog.show_progress("stopping", None)
        elif self._saved:
            self.dialog.show_progress("the capture is saved, and the program still runs", None)
        elif output.hottest:
            self.dialog.show_progress(f"capturing {output.hottest[0][0]}: {output.task}", output.done)
        else:
            self.dialog.show_progress(output.task, output.done)

    def _open_capture(self) -> None:
        form = self.dialog.form
        self._saved = form.output_path
        self._preferences.keep_capture_form(str(self._saved), form)
        self.dialog.hide()
        offers = {"Stop it": self.process.stop, "Show its output": self.reveal}
        self._notice.say(f"{self._saved.name} is saved. The program is still running.", offers)
        # Opening may ask about unsaved work, and this method must not wait for the answer.
        QTimer.singleShot(0, self, lambda: self._open_file(str(form.output_path)))

    def _end(self) -> None:
        self._timer.stop()
        self._show_run()
        output = self.process.output
        assert output
        if output.hottest:
            uses = Counter(name for name, _ in output.hottest)
            self.dialog.list_functions([name if uses[name] == 1 else place for name, place in output.hottest])
        if self._saved:
            self.dialog.show_idle(f"Saved {self._saved.name}.")
            self._notice.say("")
        elif self.process.is_stopping:
            self.dialog.show_idle("Stopped. Nothing was saved.")
        else:
            self.dialog.show_idle("Nothing was saved.")
            self.dialog.error.say(output.remove_error() or _CRASHED)
            self.dialog.show_output(output)

    def close(self) -> None:
        self.process.blockSignals(True)  # nothing is opened or shown any more
        self.process.stop_and_wait()
        self._timer.stop()
        self.dialog.close()
