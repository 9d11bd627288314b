"""Works Blender's real interface with simulated keys and clicks.

Each action is a generator, and each `yield` lets Blender handle events and redraw.
"""

import os
import sys
import time
import traceback

import bpy


def window():
    return bpy.context.window_manager.windows[0]


def viewport():
    """The 3D View, or the file browser while that has taken its place."""
    return file_browser() or next(a for a in window().screen.areas if a.type == "VIEW_3D")


def region(kind):
    return next(region for region in viewport().regions if region.type == kind)


def inside(kind):
    return bpy.context.temp_override(window=window(), area=viewport(), region=region(kind))


def file_browser():
    return next((area for area in window().screen.areas if area.type == "FILE_BROWSER"), None)


def active():
    return window().view_layer.objects.active


class User:
    def __init__(self):
        self.x = self.y = 0

    def _send(self, kind, value, **options):
        window().event_simulate(kind, value, x=self.x, y=self.y, **options)

    def wait(self, until=lambda: True, seconds=60):
        deadline = time.monotonic() + seconds
        yield from range(4)
        while not until():
            assert time.monotonic() < deadline, "timed out"
            yield

    def move(self, x, y):
        self.x, self.y = int(x), int(y)
        self._send("MOUSEMOVE", "NOTHING")
        yield

    def point_at_viewport(self):
        view = region("WINDOW")
        yield from self.move(view.x + view.width / 2, view.y + view.height / 2)

    def press(self, key, unicode=None, **modifiers):
        self._send(key, "PRESS", **modifiers, **({"unicode": unicode} if unicode else {}))
        yield
        self._send(key, "RELEASE", **modifiers)
        yield from self.wait()

    def drag(self, right):
        self._send("LEFTMOUSE", "PRESS")
        for _ in range(8):
            yield from self.move(self.x + right / 8, self.y)
        self._send("LEFTMOUSE", "RELEASE")
        yield from self.wait()

    def type(self, text):
        for character in text:
            self._send("A", "PRESS", unicode=character)
            self._send("A", "RELEASE")
        yield from self.wait()
        yield from self.press("RET")

    def search(self, text):
        yield from self.point_at_viewport()
        yield from self.press("F3")
        yield from self.type(text)

    def open_tab(self):
        yield from self.point_at_viewport()
        yield from self.press("N")
        yield from self.wait(lambda: region("UI").width > 1)
        sidebar = region("UI")
        for down in range(20, 400, 20):
            yield from self.move(sidebar.x + sidebar.width - 10, sidebar.y + sidebar.height - down)
            yield from self.press("LEFTMOUSE")
            if sidebar.active_panel_category == "Gridform":
                return
        raise AssertionError("the sidebar has no Gridform tab")

    def point_at_setting(self, name):
        """Run the pointer down the sidebar until it is over that property."""
        sidebar = region("UI")
        for y in range(sidebar.y + sidebar.height, sidebar.y, -12):
            yield from self.move(sidebar.x + sidebar.width * 0.6, y)
            yield
            with inside("UI"):
                if bpy.context.property and bpy.context.property[1].split(".")[-1] == name:
                    return
        raise AssertionError(f"the sidebar does not show {name}")

    def fill_in(self, name, text):
        yield from self.point_at_setting(name)
        yield from self.replace_text(text)

    def replace_text(self, text):
        yield from self.press("LEFTMOUSE")
        yield from self.press("A", ctrl=True)
        yield from self.type(text)

    def open_dialog(self, text):
        yield from self.search(text)
        yield from self.wait(file_browser)
        yield from self.wait()

    def fill_in_first_option(self, text):
        """Of the open file browser, where Blender does not tell what is under the pointer."""
        options = region("TOOL_PROPS")
        yield from self.move(options.x + options.width * 0.7, options.y + options.height - 45)
        yield from self.replace_text(text)

    def choose_file(self, path):
        """Type the name into the open file browser, and press its button."""
        file_browser().spaces.active.params.directory = bytes(path.parent)
        bar = region("EXECUTE")
        yield from self.move(bar.x + bar.width / 3, bar.y + bar.height / 2)
        yield from self.replace_text(path.name)
        yield from self.move(bar.x + bar.width - 40, self.y)
        yield from self.press("LEFTMOUSE")
        yield from self.wait(lambda: not file_browser())


def run(scenario, *arguments):
    """Play `scenario(user, *arguments)`, then end Blender with a status that says how it went."""
    user = User()

    def play():
        yield from user.wait()
        bpy.data.objects.remove(bpy.data.objects["Cube"])
        bpy.ops.ed.undo_push()
        yield from scenario(user, *arguments)

    steps = play()

    def tick():
        try:
            next(steps)
        except StopIteration:
            _exit(0)
        except Exception:  # noqa: BLE001
            traceback.print_exc()
            _exit(1)
        return 0.02

    bpy.context.preferences.view.smooth_view = 0
    bpy.context.preferences.view.filebrowser_display_type = "SCREEN"  # in the one window
    bpy.context.preferences.system.viewport_aa = "OFF"  # software drawing is slow enough as it is
    bpy.context.preferences.system.use_region_overlap = False  # the sidebar then opens at once
    viewport().spaces.active.overlay.show_overlays = False
    bpy.app.timers.register(tick, first_interval=0.5, persistent=True)


def _exit(status):
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # sys.exit in a timer would only end the timer
