"""The shaders, which follow `render.states` and the software rasteriser's rules.

Nothing is converted on the way in or out. So OpenGL's red is our blue, and its y runs down.
"""

import numpy as np
from numpy.typing import NDArray

from footlight.render import states
from footlight.render.draw_list import ADDITIVE

#: States in one row of their texture. Each is five texels, made by `state_texels`.
STATES_A_ROW, STATE_TEXELS = 128, 5

_HEAD = f"""
#define ADDITIVE {ADDITIVE}
#define ADD {states.ADD}.0
#define STATES_A_ROW {STATES_A_ROW}
#define STATE_TEXELS {STATE_TEXELS}
// A pixel's cost is mostly the number of these that it reads, so they are packed.
flat SHARED uint tint;
// The way of sampling, in the top two bits. UNSCALED has 15 bits each of x and y below them:
// what to add to a pixel to get its texel.
flat SHARED uint sampling;
flat SHARED uvec2 source;  // Its corner and its size, each as two halves.
flat SHARED vec4 gradient;  // How u and v change with x and y, in texels.
flat SHARED vec2 origin;  // The first corner.
#if EFFECTS
flat SHARED vec4 effect;  // Blend, greyscale, flash, hidden.
flat SHARED vec4 flash;  // Its colour, and whether the stencil is written.
flat SHARED vec4 box;
flat SHARED vec4 clip_gradient;
flat SHARED vec2 clip_origin;
flat SHARED vec3 cut_1, cut_2;
#endif
const uint UNSCALED = 0u, NEAREST = 1u << 30, LINEAR = 2u << 30;

vec2 halves(uint word) {{
    return vec2(word & 65535u, word >> 16);
}}
"""

_VERTEX = """
uniform vec2 size;
in vec4 in_ab, in_cd;
in uvec4 in_look;  // The source's corner and size, the tint and the mode.
#if EFFECTS
uniform sampler2D states;
in vec3 in_cut_1, in_cut_2;
#endif

void main() {
    vec2 a = in_ab.xy, b = in_ab.zw, c = in_cd.xy, d = in_cd.zw;
    vec2 corner = gl_VertexID < 2 ? (gl_VertexID == 0 ? a : b) : (gl_VertexID == 2 ? d : c);
    // Level edges move to the borders of pixels, where drivers have no ties to break.
    if (vec4(a.y, c.y, a.x, b.x) == vec4(b.y, d.y, d.x, c.x)
            || vec4(a.x, c.x, a.y, b.y) == vec4(b.x, d.x, d.y, c.y))
        corner = clamp(ceil(corner - 0.5), vec2(0), size);
    vec2 across = b - a, down = d - a;
    float area = across.x * down.y - across.y * down.x;
    gl_Position = vec4(area == 0.0 ? vec2(0) : corner * 2.0 / size - 1.0, 0, 1);
    vec2 texels = halves(in_look.y), first = ceil(a - 0.5);
    gradient = vec4(down.y, -down.x, -across.y, across.x) * texels.xxyy / area;
    source = in_look.xy;
    origin = a;
    tint = in_look.z;
    sampling = (in_look.w & 1u) == 0u ? NEAREST : LINEAR;
    if (vec4(across, down) == vec4(texels.x, 0, 0, texels.y) && c == a + texels
            && (sampling == NEAREST || a == first)) {
        ivec2 shift = ivec2(halves(source.x) - first) & 32767;
        sampling = UNSCALED | uint(shift.x | shift.y << 15);
    }
    int state = int(in_look.w >> 1);
#if EFFECTS
    ivec2 at = ivec2(state % STATES_A_ROW * STATE_TEXELS, state / STATES_A_ROW);
    effect = texelFetch(states, at, 0);
    flash = texelFetch(states, at + ivec2(1, 0), 0);
    box = texelFetch(states, at + ivec2(2, 0), 0);
    clip_gradient = texelFetch(states, at + ivec2(3, 0), 0);
    vec4 rest = texelFetch(states, at + ivec2(4, 0), 0);
    clip_origin = rest.xy;
    cut_1 = rest.z != 0.0 ? in_cut_1 : vec3(0);
    cut_2 = rest.z != 0.0 ? in_cut_2 : vec3(0);
#else
    if (state == ADDITIVE) tint &= 0xFFFFFFu;
#endif
}
"""

_FRAGMENT = """
uniform sampler2D page;
out vec4 color;

vec2 along(vec4 rates, vec2 offset) {
    return vec2(dot(rates.xy, offset), dot(rates.zw, offset));
}

vec4 scaled() {
    vec2 place = along(gradient, gl_FragCoord.xy - origin);
    vec2 corner = halves(source.x), texels = halves(source.y);
    if (sampling == LINEAR) {
        place = corner + clamp(place, vec2(0.5), texels - 0.5);
        return textureLod(page, place / vec2(textureSize(page, 0)), 0.0);
    }
    // A place on the border of two texels is tipped past the noise of rounding.
    place = clamp(floor(place * (1.0 + exp2(-21.0)) + exp2(-17.0)), vec2(0), texels - 1.0);
    return texelFetch(page, ivec2(corner + place), 0);
}

void main() {
    if (sampling < NEAREST) {
        ivec2 shift = ivec2(sampling, sampling >> 15);
        color = texelFetch(page, (ivec2(gl_FragCoord.xy) + shift) & 32767, 0);
    } else {
        color = scaled();
    }
    color *= vec4(uvec4(tint) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
#if EFFECTS
    const vec2 nudge = exp2(vec2(-12, -13));
    vec2 in_clip = along(clip_gradient, gl_FragCoord.xy - clip_origin + nudge);
    vec3 in_quad = vec3(along(gradient, gl_FragCoord.xy - origin + nudge) / halves(source.y), 1);
    if (any(lessThan(vec4(gl_FragCoord.xy, in_clip), vec4(box.xy, 0, 0)))
            || any(greaterThan(vec4(gl_FragCoord.xy, in_clip), vec4(box.zw, 1, 1)))
            || dot(cut_1, in_quad) < 0.0 || dot(cut_2, in_quad) < 0.0
            || (flash.a != 0.0 && color.a < 0.5 / 255.0))
        discard;
    color.rgb = mix(color.rgb, vec3(dot(color.rgb, vec3(19, 183, 54) / 256.0)), effect.y);
    color.rgb = mix(color.rgb, flash.rgb * color.a, effect.z);
    if (effect.x == ADD) color.a = 0.0;
    if (effect.w != 0.0) color = vec4(0);
#endif
}
"""


def sources(effects: bool) -> tuple[str, str]:
    """The vertex and fragment shaders. Without `effects` they know only the two plain states."""
    start = f"#version 330 core\n#define EFFECTS {int(effects)}\n#define SHARED"
    return f"{start} out{_HEAD}{_VERTEX}", f"{start} in{_HEAD}{_FRAGMENT}"


def state_texels(rows: NDArray[np.float64]) -> NDArray[np.float32]:
    """A draw list's states as whole rows of their texture."""
    texels = np.zeros((-(-len(rows) // STATES_A_ROW) * STATES_A_ROW, STATE_TEXELS, 4), np.float32)
    effect, flash, box, gradient, rest = texels[: len(rows)].transpose(1, 0, 2)
    unit = np.fmin(np.fmax(rows, 0), 1)
    effect[:] = unit[:, [states.BLEND, states.GREYSCALE, states.FLASH, states.HIDDEN]]
    effect[:, 0] = rows[:, states.BLEND]
    flash[:] = unit[
        :, [states.FLASH_BLUE, states.FLASH_GREEN, states.FLASH_RED, states.STENCIL_WRITE]
    ]
    clipped = rows[:, states.CLIPPED, None] != 0
    origin, across, down = rows[:, states.CLIP :].reshape(-1, 3, 2).transpose(1, 0, 2)
    with np.errstate(all="ignore"):
        ends = [origin + end(across, 0) + end(down, 0) for end in (np.minimum, np.maximum)]
        edges = np.ceil(np.floor(np.hstack(ends) * 256 + 0.5) / 256 - 0.5)
        edges[~np.isfinite(edges).all(axis=1)] = 0
        box[:] = np.where(clipped, edges, (0, 0, 1e9, 1e9))
        area = across[:, :1] * down[:, 1:] - across[:, 1:] * down[:, :1]
        rates = np.hstack((down[:, ::-1], across[:, ::-1])) * (1, -1, -1, 1) / area
        turned = clipped & ((across[:, 1:] != 0) | (down[:, :1] != 0))
        gradient[:], rest[:, :2] = np.where(turned, rates, 0), np.where(turned, origin, 0)
    rest[:, 2] = rows[:, states.CUT]
    return texels.reshape(-1, STATES_A_ROW * STATE_TEXELS, 4)
