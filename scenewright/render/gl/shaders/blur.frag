// Averages visibility over the cells of a 3×3 block that lie on the same surface. A second pass, with a STRIDE of
// 2, smooths what is left of the noise in the terms that are soft anyway.
#include "screen.glsl"
uniform sampler2D sun_map, lamp_map;
steady vec4 lamp_softness;
layout(location = 0) out vec4 sun_out;
layout(location = 1) out vec4 lamp_out;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 own = texelFetch(sun_map, pixel, 0), own_lamps = texelFetch(lamp_map, pixel, 0), lamps = own_lamps;
    vec3 normal = unpack_normal(texelFetch(shape_map, pixel * CELL, 0).xyz);
    // How the logarithm of depth changes from pixel to pixel on this surface's plane.
    vec2 slope = -1.4427 * float(CELL) * vec2(dot(normal, rays[0]), dot(normal, rays[1]))
        / min(dot(normal, ray_at(pixel * CELL)), -0.02);
    float strictness = 1.0 / (0.001 + 2.0 * float(CELL * STRIDE) * length(rays[0]) + 0.3 * length(slope));
    float depth = unpack_log_depth(own.zw), total = 1.0;
    vec2 sum = own.xy;
    #unroll i 8
        const int cell = i + i / 4;  // skips the middle
        ivec2 offset = (ivec2(cell % 3, cell / 3) - 1) * STRIDE, there = clamp(pixel + offset, ivec2(0), last_cell);
        vec4 other = texelFetch(sun_map, there, 0);
        // A bevel is thinner than the block, so its neighbours count if they are merely close.
        float rise = unpack_log_depth(other.zw) - depth, miss = min(abs(rise - dot(slope, vec2(offset))), abs(rise));
        float weight = clamp(2.0 - miss * strictness, 0.0, 1.0);
        sum += other.xy * weight;
        lamps += texelFetch(lamp_map, there, 0) * weight;
        total += weight;
    #end
    sun_out = vec4(sum / total, own.zw);
    lamp_out = lamps / total;
#if STRIDE > 1
    sun_out.x = own.x;
    lamp_out = mix(own_lamps, lamp_out, lamp_softness);
#endif
}
