/* Draws an exported grid with OpenGL ES 2, with no window, and prints the picture as a PPM.
 *
 *   blender -c gridform grid --style lines --colors axes --up z --name grid \
 *       --vertex-layout colored -o grid.h
 *   cc -I. examples/draw_grid.c -lEGL -lGLESv2 -o draw_grid
 *   ./draw_grid > grid.ppm
 *
 * On Debian it needs libegl-dev, libgles-dev and libgl1-mesa-dri.
 */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <stdio.h>

#include "grid.h"

enum { SIDE = 256, POSITION = 0, COLOR = 1 };

static const char *vertex_shader =
    "attribute vec4 position, color;"
    "uniform mat4 model;"
    "varying vec4 tint;"
    "void main() { gl_Position = vec4(0.9 * (model * position).xy, 0, 1); tint = color; }";

/* The colors are linear, and the picture is not. */
static const char *fragment_shader =
    "precision mediump float;"
    "varying vec4 tint;"
    "void main() { gl_FragColor = vec4(pow(tint.rgb, vec3(1.0 / 2.2)), 1); }";

/* All that is particular to Gridform: everything about the buffers comes from the header. */
static void draw_grid(GLuint program)
{
    GLuint buffers[2];
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, sizeof grid_vertices, grid_vertices, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof grid_indices, grid_indices, GL_STATIC_DRAW);

    glVertexAttribPointer(POSITION, GRID_POSITION_SIZE, GRID_POSITION_TYPE,
                          GRID_POSITION_NORMALIZED, GRID_POSITION_STRIDE,
                          (void *)GRID_POSITION_OFFSET);
    glVertexAttribPointer(COLOR, GRID_COLOR_SIZE, GRID_COLOR_TYPE, GRID_COLOR_NORMALIZED,
                          GRID_COLOR_STRIDE, (void *)GRID_COLOR_OFFSET);
    glEnableVertexAttribArray(POSITION);
    glEnableVertexAttribArray(COLOR);

    glUniformMatrix4fv(glGetUniformLocation(program, "model"), 1, GL_FALSE, grid_model_matrix);
    glEnable(GL_CULL_FACE);
    glDrawElements(GRID_MODE, GRID_INDEX_COUNT, GRID_INDEX_TYPE, 0);
}

static int start_opengl(void)
{
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RED_SIZE, 8,
                             EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, SIDE, EGL_HEIGHT, SIDE, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config;
    EGLint count;
    if (!eglInitialize(display, NULL, NULL) ||
        !eglChooseConfig(display, wanted, &config, 1, &count) || !count)
        return 0;
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    return eglMakeCurrent(display, surface, surface, context);
}

static void add_shader(GLuint program, GLenum kind, const char *source)
{
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

int main(void)
{
    static unsigned char pixels[SIDE][SIDE][4];
    if (!start_opengl()) {
        fputs("Could not start OpenGL\n", stderr);
        return 1;
    }
    GLuint program = glCreateProgram();
    add_shader(program, GL_VERTEX_SHADER, vertex_shader);
    add_shader(program, GL_FRAGMENT_SHADER, fragment_shader);
    glBindAttribLocation(program, POSITION, "position");
    glBindAttribLocation(program, COLOR, "color");
    glLinkProgram(program);
    glUseProgram(program);

    glClear(GL_COLOR_BUFFER_BIT);
    draw_grid(program);
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);

    printf("P6\n%d %d\n255\n", SIDE, SIDE);
    for (int row = SIDE - 1; row >= 0; row--)
        for (int column = 0; column < SIDE; column++)
            fwrite(pixels[row][column], 1, 3, stdout);
    return glGetError() != GL_NO_ERROR;
}
