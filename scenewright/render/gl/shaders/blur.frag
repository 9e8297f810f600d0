// Averages visibility over the pixels of a 3×3 block that lie on the same surface.
#include "screen.glsl"
uniform sampler2D sun_map, lamp_map;
layout(location = 0) out vec4 sun_out;
layout(location = 1) out vec4 lamp_out;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 own = texelFetch(sun_map, pixel, 0), lamps = texelFetch(lamp_map, pixel, 0);
    vec3 normal = unpack_normal(texelFetch(shape_map, pixel * SUPERSAMPLE, 0).xyz);
    // How the logarithm of depth changes from pixel to pixel on this surface's plane.
    vec2 slope = -1.4427 * float(SUPERSAMPLE) * vec2(dot(normal, rays[0]), dot(normal, rays[1]))
        / min(dot(normal, ray_at(pixel * SUPERSAMPLE)), -0.02);
    float tolerance = 0.001 + 2.0 * float(SUPERSAMPLE) * length(rays[0]) + 0.3 * length(slope);
    float depth = unpack_log_depth(own.zw), total = 1.0;
    vec2 sum = own.xy;
    for (int i = 0; i < 9; i++) {
        if (i == 4) continue;
        ivec2 offset = ivec2(i % 3, i / 3) - 1, there = clamp(pixel + offset, ivec2(0), last_pixel);
        vec4 other = texelFetch(sun_map, there, 0);
        float miss = abs(unpack_log_depth(other.zw) - depth - dot(slope, vec2(offset)));
        float weight = clamp(2.0 - miss / tolerance, 0.0, 1.0);
        sum += other.xy * weight;
        lamps += texelFetch(lamp_map, there, 0) * weight;
        total += weight;
    }
    sun_out = vec4(sum / total, own.zw);
    lamp_out = lamps / total;
}
