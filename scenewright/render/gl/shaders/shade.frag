// The colour of each sample.
#include "screen.glsl"
#include "light.glsl"
#include "air.glsl"
uniform sampler2D albedo_map, normal_map, sun_map, lamp_map;
uniform vec4 ground;  // albedo; the eye's height above it, or 0 where there is none
uniform float night;
out vec4 color_out;

// Visibility is known once a pixel. On an edge, a sample takes it from whichever neighbour is on its own surface.
Visibility visibility_at(ivec2 at, float depth) {
#if SUPERSAMPLE == 1
    ivec2 best = at;
    vec4 found = texelFetch(sun_map, best, 0);
#else
    ivec2 own = at >> 1, best = own;
    vec4 found = texelFetch(sun_map, best, 0);
    float wanted = log2(depth), least = abs(unpack_log_depth(found.zw) - wanted) - 0.002;
    for (int i = 1; i < 4; i++) {
        ivec2 there = min(own + ivec2(i & 1, i >> 1), last_pixel);
        vec4 other = texelFetch(sun_map, there, 0);
        float miss = abs(unpack_log_depth(other.zw) - wanted);
        best = miss < least ? there : best;
        found = miss < least ? other : found;
        least = min(least, miss);
    }
#endif
    return Visibility(found.x, found.y, texelFetch(lamp_map, best, 0));
}

float scramble(vec3 p) {
    p = fract(p * vec3(0.1373, 0.2719, 0.1931));
    p += dot(p, p.yzx + 27.17);
    return fract((p.x + p.y) * p.z);
}

// The sun or the moon, and stars.
vec3 heavens(vec3 ray) {
    vec3 off = ray - to_sun, cell = floor(ray * 110.0), in_cell = ray * 110.0 - cell - 0.5;
    float disc = clamp((0.00028 - dot(off, off)) * 12000.0, 0.0, 1.0);
    float star = max(scramble(cell) - 0.975, 0.0) * 40.0 * max(1.0 - dot(in_cell, in_cell) * 12.0, 0.0);
    return sun_color * (disc * 24.0) + star * night * night * clamp(ray.z * 4.0, 0.0, 0.8);
}

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    float depth = depth_at(at);
    vec3 ray = ray_at(at);
    float stretch = length(ray), range = depth * stretch;
    ray /= stretch;
    vec4 paint = texelFetch(albedo_map, at, 0), finish = texelFetch(normal_map, at, 0), shape = texelFetch(shape_map, at, 0);
    Surface s = Surface(ray * range, unpack_normal(finish.xyz), -ray, paint.rgb * paint.rgb, paint.a, finish.a);
    Visibility seen = visibility_at(at, depth);
    vec3 shape_normal = unpack_normal(shape.xyz);

    // Level ground goes on past its edge, to the horizon.
    bool empty = depth >= SKY_DEPTH, beyond = empty && ground.w > 0.0 && ray.z < 0.0;
    if (empty) {
        range = beyond ? min(ground.w / -ray.z, SKY_DEPTH) : SKY_DEPTH;
        s = Surface(ray * range, vec3(0.0, 0.0, 1.0), -ray, ground.rgb, 0.0, 0.9);
        seen = Visibility(1.0, 1.0, vec4(1.0));
    }
    vec3 diffuse, specular;
    reflect_light(s, seen, indoors_at(s.point, shape_normal), diffuse, specular);
    float glow = shape.a * shape.a * BRIGHTEST_GLOW;
    vec3 color = (diffuse + specular) / (1.0 + 8.0 * glow) + s.albedo * glow;

    vec3 sky = sky_along(ray);
    // The higher the eye, the further it sees, so that a view from above is as clear as one from the ground.
    float far = range / (HAZE_DISTANCE + 12.0 * ground.w);
    color = mix(sky, color, 1.0 / (1.0 + far * (1.0 + far)));
    if (empty && !beyond) color = ray.z < 0.0 ? sky / (1.0 - 1.5 * ray.z) : sky + heavens(ray);
    color = to_screen(through_fog(color, sky, ray, range));
    float dither = fract(dot(vec2(at / SUPERSAMPLE), vec2(0.7548777, 0.5698403))) - 0.5;
    color_out = vec4(color + dither / 255.0, 1.0);
}
