# Generated from the OpenAPI document by scripts/sdk-types. Do not edit.

from abc import ABC, abstractmethod
from typing import Any, Unpack

from . import types
from ._reply import AsyncReply, Reply

# The least API level that has these commands.
API_LEVEL = 45


class TabCommands(ABC):
    @abstractmethod
    def call(self, command: str, /, **fields: Any) -> Reply[Any]: ...

    def observe(
        self, **fields: Unpack[types.ObserveFields]
    ) -> Reply[types.Observation]:
        """Lists what a person sees of a page, with ids to act on. The default fits 8 KB of text."""
        return self.call("observe", **fields)

    def read(
        self, **fields: Unpack[types.ReadFields]
    ) -> Reply[types.Reading]:
        """Gives a page's content as a document, in pages of 40 KB."""
        return self.call("read", **fields)

    def screenshot(
        self, **fields: Unpack[types.ScreenshotFields]
    ) -> Reply[types.Image]:
        """Takes a picture of the viewport, the whole page or one element."""
        return self.call("screenshot", **fields)

    def pdf(
        self, **fields: Unpack[types.PdfFields]
    ) -> Reply[types.Printed]:
        """Prints the page."""
        return self.call("pdf", **fields)

    def wait(
        self, condition: str, **fields: Unpack[types.WaitFields]
    ) -> Reply[types.Waited]:
        """Waits until something holds, and reports what changed."""
        return self.call("wait", condition=condition, **fields)

    def click(
        self, target: types.Target | int | str, **fields: Unpack[types.ClickFields]
    ) -> Reply[types.Acted]:
        """Clicks an element."""
        return self.call("click", target=target, **fields)

    def dblclick(
        self, target: types.Target | int | str, **fields: Unpack[types.DblclickFields]
    ) -> Reply[types.Acted]:
        """Double-clicks an element."""
        return self.call("dblclick", target=target, **fields)

    def rightclick(
        self, target: types.Target | int | str, **fields: Unpack[types.RightclickFields]
    ) -> Reply[types.Acted]:
        """Clicks an element with the right button, for the page's own context menu."""
        return self.call("rightclick", target=target, **fields)

    def hover(
        self, target: types.Target | int | str, **fields: Unpack[types.HoverFields]
    ) -> Reply[types.Acted]:
        """Moves the pointer onto an element."""
        return self.call("hover", target=target, **fields)

    def drag(
        self, target: types.Target | int | str, **fields: Unpack[types.DragFields]
    ) -> Reply[types.Acted]:
        """Drags an element onto another, to a place, or by a distance."""
        return self.call("drag", target=target, **fields)

    def fill(
        self, target: types.Target | int | str | None = None, value: str | None = None, **fields: Unpack[types.FillFields]
    ) -> Reply[types.Acted]:
        """Replaces a field's value, or with `fields` several."""
        return self.call("fill", target=target, value=value, **fields)

    def type(
        self, text: str, **fields: Unpack[types.TypeFields]
    ) -> Reply[types.Acted]:
        """Types text key by key: after what the field holds, or at its caret if it has the focus."""
        return self.call("type", text=text, **fields)

    def paste(
        self, text: str, **fields: Unpack[types.PasteFields]
    ) -> Reply[types.Acted]:
        """Inserts text at the caret, without key events."""
        return self.call("paste", text=text, **fields)

    def press(
        self, key: str, **fields: Unpack[types.PressFields]
    ) -> Reply[types.Acted]:
        """Presses a key or a chord."""
        return self.call("press", key=key, **fields)

    def select(
        self, target: types.Target | int | str, options: list[str], **fields: Unpack[types.SelectFields]
    ) -> Reply[types.Acted]:
        """Picks options of a select, listbox or combobox."""
        return self.call("select", target=target, options=options, **fields)

    def check(
        self, target: types.Target | int | str, **fields: Unpack[types.CheckFields]
    ) -> Reply[types.Acted]:
        """Turns a checkbox, radio button or switch on."""
        return self.call("check", target=target, **fields)

    def uncheck(
        self, target: types.Target | int | str, **fields: Unpack[types.UncheckFields]
    ) -> Reply[types.Acted]:
        """Turns a checkbox or switch off."""
        return self.call("uncheck", target=target, **fields)

    def submit(
        self, target: types.Target | int | str, **fields: Unpack[types.SubmitFields]
    ) -> Reply[types.Acted]:
        """Sends a form."""
        return self.call("submit", target=target, **fields)

    def scroll(
        self, direction: types.Direction, **fields: Unpack[types.ScrollFields]
    ) -> Reply[types.Acted]:
        """Scrolls the page, or the scroller around an element."""
        return self.call("scroll", direction=direction, **fields)

    def upload(
        self, target: types.Target | int | str, files: list[types.File], **fields: Unpack[types.UploadFields]
    ) -> Reply[types.Acted]:
        """Hands files to a file input, a button that opens a chooser, or a drop zone."""
        return self.call("upload", target=target, files=files, **fields)

    def download(
        self, target: types.Target | int | str | None = None, **fields: Unpack[types.DownloadFields]
    ) -> Reply[types.SavedFile]:
        """Downloads what an element offers, or what is at a URL, and gives its bytes."""
        return self.call("download", target=target, **fields)

    def eval(
        self, script: str, **fields: Unpack[types.EvalFields]
    ) -> Reply[types.Acted]:
        """Runs a script in the page. What it returns has not passed the rules on hidden text, nor been masked."""
        return self.call("eval", script=script, **fields)

    def back(
        self, **fields: Unpack[types.BackFields]
    ) -> Reply[types.Opened]:
        """Goes back one page."""
        return self.call("back", **fields)

    def forward(
        self, **fields: Unpack[types.ForwardFields]
    ) -> Reply[types.Opened]:
        """Goes forward one page."""
        return self.call("forward", **fields)

    def reload(
        self, **fields: Unpack[types.ReloadFields]
    ) -> Reply[types.Opened]:
        """Loads the page again."""
        return self.call("reload", **fields)

    def viewport(
        self, size: str, **fields: Unpack[types.ViewportFields]
    ) -> Reply[types.Emulated]:
        """Sets the tab's viewport."""
        return self.call("viewport", size=size, **fields)

    def emulate(
        self, **fields: Unpack[types.EmulateFields]
    ) -> Reply[types.Emulated]:
        """Changes what the tab tells its pages of the user. What is left out stays as it is, and `default` undoes one."""
        return self.call("emulate", **fields)

    def console(
        self, **fields: Unpack[types.ConsoleFields]
    ) -> Reply[types.Messages]:
        """Lists the page's console messages, errors first, within 8 KB."""
        return self.call("console", **fields)

    def network(
        self, **fields: Unpack[types.NetworkFields]
    ) -> Reply[types.Requests]:
        """Lists the page's requests within 8 KB, failed ones first and then documents and fetches; or gives one whole."""
        return self.call("network", **fields)

    def inspect(
        self, target: types.Target | int | str, **fields: Unpack[types.InspectFields]
    ) -> Reply[types.Inspection]:
        """Gives an element's box, styles and attributes, and says why it is hidden or covered. The target may be hidden."""
        return self.call("inspect", target=target, **fields)

    def audit(
        self, **fields: Unpack[types.AuditFields]
    ) -> Reply[types.AuditReport]:
        """Reports the page's timings, failed requests, console errors, overflow and accessibility faults, within 8 KB."""
        return self.call("audit", **fields)

    def mock_add(
        self, glob: str, **fields: Unpack[types.MockAddFields]
    ) -> Reply[types.Mocks]:
        """Answers the tab's requests that match a glob. It needs the same confirm as a script."""
        return self.call("mock-add", glob=glob, **fields)

    def mock_list(
        self, **fields: Unpack[types.MockListFields]
    ) -> Reply[types.Mocks]:
        """Lists the tab's mocks."""
        return self.call("mock-list", **fields)

    def mock_clear(
        self, **fields: Unpack[types.MockClearFields]
    ) -> Reply[types.Mocks]:
        """Removes all of the tab's mocks."""
        return self.call("mock-clear", **fields)

    def record_start(
        self, **fields: Unpack[types.RecordStartFields]
    ) -> Reply[types.Recording]:
        """Starts a video of the tab."""
        return self.call("record-start", **fields)

    def record_stop(
        self, **fields: Unpack[types.RecordStopFields]
    ) -> Reply[types.Video]:
        """Ends the tab's video, and gives it."""
        return self.call("record-stop", **fields)

    def handoff(
        self, reason: str, **fields: Unpack[types.HandoffFields]
    ) -> Reply[types.Opened]:
        """Asks a person to take the tab over in the desktop app, waits until they hand it back, and observes it."""
        return self.call("handoff", reason=reason, **fields)

    def close(
        self, **fields: Unpack[types.CloseFields]
    ) -> Reply[types.Closed]:
        """Closes a tab."""
        return self.call("close", **fields)


class AsyncTabCommands(ABC):
    @abstractmethod
    async def call(self, command: str, /, **fields: Any) -> AsyncReply[Any]: ...

    async def observe(
        self, **fields: Unpack[types.ObserveFields]
    ) -> AsyncReply[types.Observation]:
        """Lists what a person sees of a page, with ids to act on. The default fits 8 KB of text."""
        return await self.call("observe", **fields)

    async def read(
        self, **fields: Unpack[types.ReadFields]
    ) -> AsyncReply[types.Reading]:
        """Gives a page's content as a document, in pages of 40 KB."""
        return await self.call("read", **fields)

    async def screenshot(
        self, **fields: Unpack[types.ScreenshotFields]
    ) -> AsyncReply[types.Image]:
        """Takes a picture of the viewport, the whole page or one element."""
        return await self.call("screenshot", **fields)

    async def pdf(
        self, **fields: Unpack[types.PdfFields]
    ) -> AsyncReply[types.Printed]:
        """Prints the page."""
        return await self.call("pdf", **fields)

    async def wait(
        self, condition: str, **fields: Unpack[types.WaitFields]
    ) -> AsyncReply[types.Waited]:
        """Waits until something holds, and reports what changed."""
        return await self.call("wait", condition=condition, **fields)

    async def click(
        self, target: types.Target | int | str, **fields: Unpack[types.ClickFields]
    ) -> AsyncReply[types.Acted]:
        """Clicks an element."""
        return await self.call("click", target=target, **fields)

    async def dblclick(
        self, target: types.Target | int | str, **fields: Unpack[types.DblclickFields]
    ) -> AsyncReply[types.Acted]:
        """Double-clicks an element."""
        return await self.call("dblclick", target=target, **fields)

    async def rightclick(
        self, target: types.Target | int | str, **fields: Unpack[types.RightclickFields]
    ) -> AsyncReply[types.Acted]:
        """Clicks an element with the right button, for the page's own context menu."""
        return await self.call("rightclick", target=target, **fields)

    async def hover(
        self, target: types.Target | int | str, **fields: Unpack[types.HoverFields]
    ) -> AsyncReply[types.Acted]:
        """Moves the pointer onto an element."""
        return await self.call("hover", target=target, **fields)

    async def drag(
        self, target: types.Target | int | str, **fields: Unpack[types.DragFields]
    ) -> AsyncReply[types.Acted]:
        """Drags an element onto another, to a place, or by a distance."""
        return await self.call("drag", target=target, **fields)

    async def fill(
        self, target: types.Target | int | str | None = None, value: str | None = None, **fields: Unpack[types.FillFields]
    ) -> AsyncReply[types.Acted]:
        """Replaces a field's value, or with `fields` several."""
        return await self.call("fill", target=target, value=value, **fields)

    async def type(
        self, text: str, **fields: Unpack[types.TypeFields]
    ) -> AsyncReply[types.Acted]:
        """Types text key by key: after what the field holds, or at its caret if it has the focus."""
        return await self.call("type", text=text, **fields)

    async def paste(
        self, text: str, **fields: Unpack[types.PasteFields]
    ) -> AsyncReply[types.Acted]:
        """Inserts text at the caret, without key events."""
        return await self.call("paste", text=text, **fields)

    async def press(
        self, key: str, **fields: Unpack[types.PressFields]
    ) -> AsyncReply[types.Acted]:
        """Presses a key or a chord."""
        return await self.call("press", key=key, **fields)

    async def select(
        self, target: types.Target | int | str, options: list[str], **fields: Unpack[types.SelectFields]
    ) -> AsyncReply[types.Acted]:
        """Picks options of a select, listbox or combobox."""
        return await self.call("select", target=target, options=options, **fields)

    async def check(
        self, target: types.Target | int | str, **fields: Unpack[types.CheckFields]
    ) -> AsyncReply[types.Acted]:
        """Turns a checkbox, radio button or switch on."""
        return await self.call("check", target=target, **fields)

    async def uncheck(
        self, target: types.Target | int | str, **fields: Unpack[types.UncheckFields]
    ) -> AsyncReply[types.Acted]:
        """Turns a checkbox or switch off."""
        return await self.call("uncheck", target=target, **fields)

    async def submit(
        self, target: types.Target | int | str, **fields: Unpack[types.SubmitFields]
    ) -> AsyncReply[types.Acted]:
        """Sends a form."""
        return await self.call("submit", target=target, **fields)

    async def scroll(
        self, direction: types.Direction, **fields: Unpack[types.ScrollFields]
    ) -> AsyncReply[types.Acted]:
        """Scrolls the page, or the scroller around an element."""
        return await self.call("scroll", direction=direction, **fields)

    async def upload(
        self, target: types.Target | int | str, files: list[types.File], **fields: Unpack[types.UploadFields]
    ) -> AsyncReply[types.Acted]:
        """Hands files to a file input, a button that opens a chooser, or a drop zone."""
        return await self.call("upload", target=target, files=files, **fields)

    async def download(
        self, target: types.Target | int | str | None = None, **fields: Unpack[types.DownloadFields]
    ) -> AsyncReply[types.SavedFile]:
        """Downloads what an element offers, or what is at a URL, and gives its bytes."""
        return await self.call("download", target=target, **fields)

    async def eval(
        self, script: str, **fields: Unpack[types.EvalFields]
    ) -> AsyncReply[types.Acted]:
        """Runs a script in the page. What it returns has not passed the rules on hidden text, nor been masked."""
        return await self.call("eval", script=script, **fields)

    async def back(
        self, **fields: Unpack[types.BackFields]
    ) -> AsyncReply[types.Opened]:
        """Goes back one page."""
        return await self.call("back", **fields)

    async def forward(
        self, **fields: Unpack[types.ForwardFields]
    ) -> AsyncReply[types.Opened]:
        """Goes forward one page."""
        return await self.call("forward", **fields)

    async def reload(
        self, **fields: Unpack[types.ReloadFields]
    ) -> AsyncReply[types.Opened]:
        """Loads the page again."""
        return await self.call("reload", **fields)

    async def viewport(
        self, size: str, **fields: Unpack[types.ViewportFields]
    ) -> AsyncReply[types.Emulated]:
        """Sets the tab's viewport."""
        return await self.call("viewport", size=size, **fields)

    async def emulate(
        self, **fields: Unpack[types.EmulateFields]
    ) -> AsyncReply[types.Emulated]:
        """Changes what the tab tells its pages of the user. What is left out stays as it is, and `default` undoes one."""
        return await self.call("emulate", **fields)

    async def console(
        self, **fields: Unpack[types.ConsoleFields]
    ) -> AsyncReply[types.Messages]:
        """Lists the page's console messages, errors first, within 8 KB."""
        return await self.call("console", **fields)

    async def network(
        self, **fields: Unpack[types.NetworkFields]
    ) -> AsyncReply[types.Requests]:
        """Lists the page's requests within 8 KB, failed ones first and then documents and fetches; or gives one whole."""
        return await self.call("network", **fields)

    async def inspect(
        self, target: types.Target | int | str, **fields: Unpack[types.InspectFields]
    ) -> AsyncReply[types.Inspection]:
        """Gives an element's box, styles and attributes, and says why it is hidden or covered. The target may be hidden."""
        return await self.call("inspect", target=target, **fields)

    async def audit(
        self, **fields: Unpack[types.AuditFields]
    ) -> AsyncReply[types.AuditReport]:
        """Reports the page's timings, failed requests, console errors, overflow and accessibility faults, within 8 KB."""
        return await self.call("audit", **fields)

    async def mock_add(
        self, glob: str, **fields: Unpack[types.MockAddFields]
    ) -> AsyncReply[types.Mocks]:
        """Answers the tab's requests that match a glob. It needs the same confirm as a script."""
        return await self.call("mock-add", glob=glob, **fields)

    async def mock_list(
        self, **fields: Unpack[types.MockListFields]
    ) -> AsyncReply[types.Mocks]:
        """Lists the tab's mocks."""
        return await self.call("mock-list", **fields)

    async def mock_clear(
        self, **fields: Unpack[types.MockClearFields]
    ) -> AsyncReply[types.Mocks]:
        """Removes all of the tab's mocks."""
        return await self.call("mock-clear", **fields)

    async def record_start(
        self, **fields: Unpack[types.RecordStartFields]
    ) -> AsyncReply[types.Recording]:
        """Starts a video of the tab."""
        return await self.call("record-start", **fields)

    async def record_stop(
        self, **fields: Unpack[types.RecordStopFields]
    ) -> AsyncReply[types.Video]:
        """Ends the tab's video, and gives it."""
        return await self.call("record-stop", **fields)

    async def handoff(
        self, reason: str, **fields: Unpack[types.HandoffFields]
    ) -> AsyncReply[types.Opened]:
        """Asks a person to take the tab over in the desktop app, waits until they hand it back, and observes it."""
        return await self.call("handoff", reason=reason, **fields)

    async def close(
        self, **fields: Unpack[types.CloseFields]
    ) -> AsyncReply[types.Closed]:
        """Closes a tab."""
        return await self.call("close", **fields)
