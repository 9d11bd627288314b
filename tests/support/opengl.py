"""Draws an exported glTF buffer with real OpenGL: Mesa's, through EGL, with no display."""

import ctypes
from ctypes import byref, c_char_p, c_int, c_ssize_t, c_uint, c_void_p

import numpy as np

from .buffers import WIDTHS
from .programs import require

SIDE = 64
_VERTEX = b"""attribute vec4 position, shown; varying vec4 tint;
void main() { gl_Position = vec4(0.5 * position.xy, -0.1 * position.z, 1); tint = shown; }"""
_FRAGMENT = b"""precision highp float; varying vec4 tint;
void main() { gl_FragColor = vec4(0.5 + 0.5 * tint.rgb, 1); }"""

EGL_PLATFORM_SURFACELESS, EGL_NONE, EGL_CONTEXT_CLIENT_VERSION = 0x31DD, 0x3038, 0x3098
EGL_SURFACE_TYPE, EGL_RENDERABLE_TYPE, EGL_ALPHA_SIZE = 0x3033, 0x3040, 0x3021
EGL_PBUFFER_BIT, EGL_OPENGL_ES2_BIT, EGL_WIDTH, EGL_HEIGHT = 1, 4, 0x3057, 0x3056
ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, STATIC_DRAW = 0x8892, 0x8893, 0x88E4
VERTEX_SHADER, FRAGMENT_SHADER, CULL_FACE = 0x8B31, 0x8B30, 0x0B44
COLOR_BUFFER_BIT, RGBA, UNSIGNED_BYTE = 0x4000, 0x1908, 0x1401


class OpenGL:
    def __init__(self):
        try:
            self._egl = egl = ctypes.CDLL("libEGL.so.1")
        except OSError:
            require(False, "needs Mesa's EGL")
        for name in (
            "GetProcAddress",
            "GetPlatformDisplay",
            "CreatePbufferSurface",
            "CreateContext",
        ):
            getattr(egl, f"egl{name}").restype = c_void_p
        display = c_void_p(egl.eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS, None, None))
        require(egl.eglInitialize(display, None, None), "needs Mesa's drivers")
        kind = EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT
        config = c_void_p()
        egl.eglChooseConfig(
            display, _list(*kind, EGL_ALPHA_SIZE, 8), byref(config), 1, byref(c_int())
        )
        size, version = (
            _list(EGL_WIDTH, SIDE, EGL_HEIGHT, SIDE),
            _list(EGL_CONTEXT_CLIENT_VERSION, 2),
        )
        surface = c_void_p(egl.eglCreatePbufferSurface(display, config, size))
        context = c_void_p(egl.eglCreateContext(display, config, None, version))
        assert egl.eglMakeCurrent(display, surface, surface, context)
        self._display = display

        program = self.CreateProgram()
        for stage, source in ((VERTEX_SHADER, _VERTEX), (FRAGMENT_SHADER, _FRAGMENT)):
            shader = self.CreateShader(stage)
            self.ShaderSource(shader, 1, byref(c_char_p(source)), None)
            self.CompileShader(shader)
            self.AttachShader(program, shader)
        self.BindAttribLocation(program, 0, b"position")
        self.BindAttribLocation(program, 1, b"shown")
        self.LinkProgram(program)
        self.UseProgram(program)
        self.Enable(CULL_FACE)

    def __getattr__(self, name):
        return ctypes.CFUNCTYPE(c_int)(self._egl.eglGetProcAddress(f"gl{name}".encode()))

    def close(self):
        self._egl.eglMakeCurrent(self._display, None, None, None)

    def draw(self, gltf, semantic, mesh=0):
        """Looks down -Z at x and y from -2 to 2, with only front faces drawn.

        Returns (rows, columns, 3) values of `semantic`, from the bottom row up, and which pixels
        were drawn. The file's bytes go to OpenGL as they are.
        """
        for target in (ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER):
            self.GenBuffers(1, byref(name := c_uint()))
            self.BindBuffer(target, name)
            self.BufferData(target, c_ssize_t(len(gltf.data)), gltf.data, STATIC_DRAW)
        primitive = gltf.primitive(mesh)
        for slot, key in enumerate(("POSITION", semantic)):
            accessor, offset, stride = gltf.locate(primitive["attributes"][key])
            form = WIDTHS[accessor["type"]], accessor["componentType"], accessor["normalized"]
            self.VertexAttribPointer(slot, *form, stride, c_void_p(offset))
            self.EnableVertexAttribArray(slot)
        indices, offset, _ = gltf.locate(primitive["indices"])
        self.Clear(COLOR_BUFFER_BIT)
        self.DrawElements(
            primitive["mode"], indices["count"], indices["componentType"], c_void_p(offset)
        )
        pixels = np.empty((SIDE, SIDE, 4), np.uint8)
        self.ReadPixels(0, 0, SIDE, SIDE, RGBA, UNSIGNED_BYTE, c_void_p(pixels.ctypes.data))
        assert self.GetError() == 0
        return pixels[..., :3] / 127.5 - 1, pixels[..., 3] > 0


def _list(*values):
    return (c_int * (len(values) + 1))(*values, EGL_NONE)
