// How much of the sun, each lamp and the surroundings a pixel sees. Each pixel of a 3×3 block takes different
// samples of one spiral, and the blur that follows pools them.
#include "screen.glsl"
uniform sampler2D shadow_depths;
uniform sampler2DShadow shadow_tests;
steady float tile_size;
steady int cascade_count, shadowed_lamps;
steady vec4 cascades[CASCADES];  // centre along the sun's axes; half width
steady mat3 sun_axes;
steady float sun_depth, sun_softness;
steady vec4 lamp_places[SHADOWED_LAMPS];  // position; radius
steady vec4 lamp_clearances;
steady vec4 overhead;  // centre; half width
steady float overhead_depth;
layout(location = 0) out vec4 sun_out;  // sun; surroundings; depth
layout(location = 1) out vec4 lamp_out;

const float GOLDEN_ANGLE = 2.3999632;
const vec2 ATLAS_TILES = vec2(9.0, 6.0);
float phase;  // this pixel's place in its block, from 0 to 1
vec2 heading;

vec2 direction(int tap) {
    float angle = float(tap) * 9.0 * GOLDEN_ANGLE;
    return heading * cos(angle) + vec2(-heading.y, heading.x) * sin(angle);
}
float share(int tap, int taps) { return (float(tap) + phase) / float(taps); }
vec2 on_disc(int tap, int taps) { return direction(tap) * sqrt(share(tap, taps)); }

vec2 small_tile(float number) {
    float row = floor((number + 0.5) / ATLAS_TILES.x);
    return vec2(number - row * ATLAS_TILES.x, row + 3.0) + 0.5;
}

// `at` is in texels and stored depth. `slope` follows the receiving plane, so that a wide filter does not shadow it.
// The penumbra is `spread` texels wide for each unit of depth between the blocker and the receiver.
float penumbra(vec3 at, vec2 slope, float spread, float narrowest, float widest) {
    float gaps = 0.0, blockers = 1e-6;
    #unroll tap SEARCH_TAPS
        vec2 offset = -direction(tap) * share(tap, SEARCH_TAPS) * widest;
        float stored = texelFetch(shadow_depths, ivec2(at.xy + offset), 0).r;
        float gap = at.z + dot(slope, offset) - stored;
        float blocks = gap > 0.0 && stored < 1.0 ? 1.0 : 0.0;
        gaps += gap * blocks;
        blockers += blocks;
    #end
    return clamp(gaps / blockers * spread, narrowest, widest);
}

float lit(vec3 at, vec2 slope, vec2 offset) {
    return texture(shadow_tests, vec3((at.xy + offset) / (ATLAS_TILES * tile_size), min(at.z + dot(slope, offset), 1.0)));
}

float sun_visibility(vec3 point, vec3 normal) {
    vec3 p = point * sun_axes, n = normal * sun_axes;
    vec4 box = vec4(0.0, 0.0, 0.0, 1.0);
    float number = -1.0;
    #unroll back CASCADES
        const int i = CASCADES - 1 - back;
        vec2 away = abs(p.yz - cascades[i].yz);
        bool inside = i < cascade_count && max(away.x, away.y) < 0.975 * cascades[i].w;
        box = inside ? cascades[i] : box;
        number = inside ? float(i) : number;
    #end
    float texel = box.w / (1.5 * tile_size);
    p += n * (1.3 * texel + 0.0002 * length(point)) - box.xyz;
    vec3 at = vec3(vec2(3.0 * number + 1.5, 1.5) * tile_size + vec2(p.y, -p.z) / texel, p.x / sun_depth + 0.5);
    at.xy = number < 0.0 ? vec2(tile_size) : at.xy;
    vec2 slope = vec2(n.y, -n.z) / max(-n.x, 0.03) * texel / sun_depth;
    float widest = clamp(400.0 * sun_softness / texel, 1.5, 0.03 * tile_size);
    float radius = penumbra(at, slope, sun_depth * sun_softness / texel, 1.4, widest), sum = 0.0;
    #unroll tap SUN_TAPS
        sum += lit(at, slope, on_disc(tap, SUN_TAPS) * radius);
    #end
    return number < 0.0 ? 1.0 : sum / float(SUN_TAPS);
}

// A vector as forward, right and up on the cube face for `axis` and `side`.
vec3 on_cube_face(vec3 v, float axis, float side) {
    return (axis == 0.0 ? v : axis == 1.0 ? v.yzx : v.zxy) * vec3(side, side, 1.0);
}

// `which` is 1 for this lamp and 0 for the others.
float lamp_visibility(int lamp, vec4 which, vec3 point, vec3 normal) {
    vec4 place = mat4(lamp_places[0], lamp_places[1], lamp_places[2], lamp_places[3]) * which;
    float scale = 0.5 * tile_size / FACE_TANGENT, clearance = max(dot(lamp_clearances, which), 0.01);
    vec3 away = point - place.xyz;
    away += normal * (1.5 * length(away) / scale);
    vec3 size = abs(away);
    float axis = size.x >= max(size.y, size.z) ? 0.0 : size.y >= size.z ? 1.0 : 2.0;
    float side = on_cube_face(away, axis, 1.0).x < 0.0 ? -1.0 : 1.0;
    vec3 p = on_cube_face(away, axis, side), n = on_cube_face(normal, axis, side);
    vec2 middle = small_tile(6.0 * float(lamp) + 2.0 * axis + 0.5 - 0.5 * side) * tile_size;
    vec3 at = vec3(middle + vec2(p.y, -p.z) / p.x * scale, 1.0 - clearance / p.x);
    vec2 slope = vec2(n.y, -n.z) * clearance / (max(-dot(n, p), 0.03 * p.x) * scale);
    float widest = clamp(place.w / p.x, 0.02, 0.7 * (FACE_TANGENT - 1.0)) * scale;
    // A few samples miss the thin things in front of a broad light, so its shadows are always soft.
    float narrowest = max(widest * clamp(place.w / 80.0, 0.25, 0.8), 1.0);
    float radius = penumbra(at, slope, place.w * scale / clearance, narrowest, widest), sum = 0.0;
    #unroll tap LAMP_TAPS
        sum += lit(at, slope, on_disc(tap, LAMP_TAPS) * radius);
    #end
    return sum / float(LAMP_TAPS);
}

// Occlusion by what the screen shows close by: creases and contact shadows.
float unoccluded_nearby(ivec2 at, vec3 point, vec3 normal, float depth) {
    float sample_size = length(rays[0]) * depth;
    float reach = min(0.05 * float(last_pixel.x * SUPERSAMPLE) * sample_size, 20.0 + 0.02 * depth), sum = 0.0;
    #unroll tap OCCLUSION_TAPS
        float out_by = share(tap, OCCLUSION_TAPS);
        vec2 offset = direction(tap) * (out_by * (0.3 + 0.7 * out_by) * reach / sample_size + 1.5);
        ivec2 there = clamp(at + ivec2(offset), ivec2(0), last_pixel * SUPERSAMPLE);
        vec3 to = ray_at(there) * depth_at(there) - point;
        float squared = dot(to, to) + 1e-4;
        float rise = (dot(to, normal) - 0.0006 * depth) * inversesqrt(squared);
        sum += max(rise - 0.1, 0.0) * clamp(1.25 - squared / (3.0 * reach * reach), 0.0, 1.0);
    #end
    return max(1.0 - 2.5 * sum / float(OCCLUSION_TAPS), 0.0);
}

// Occlusion by furniture overhead, whether or not it is on the screen.
float unoccluded_above(vec3 point, vec3 normal) {
    float reach = min(0.5 * overhead.w, 48.0), sum = 0.0;
    vec3 p = point - overhead.xyz + normal * (1.0 + 3.0 * overhead.w / tile_size);
    #unroll tap OVERHEAD_TAPS
        float out_by = share(tap, OVERHEAD_TAPS) * reach;
        vec2 offset = direction(tap) * out_by;
        vec2 there = (p.xy + offset + normal.xy * out_by) / overhead.w;
        vec2 inside = clamp(there, -0.99, 0.99);
        vec2 texel = (small_tile(6.0 * float(SHADOWED_LAMPS)) + 0.5 * vec2(inside.y, -inside.x)) * tile_size;
        float stored = texelFetch(shadow_depths, ivec2(texel), 0).r;
        float rise = (0.5 - stored) * overhead_depth - p.z;
        float blocks = clamp(rise / (out_by + 2.0) - 0.15, 0.0, 1.0) * clamp(1.5 - rise / 110.0, 0.0, 1.0);
        sum += stored < 1.0 && there == inside ? blocks : 0.0;
    #end
    return 1.0 - (0.4 + 0.38 * normal.z) * sum / float(OVERHEAD_TAPS);
}

void main() {
    vec2 cell = floor(gl_FragCoord.xy) - 3.0 * floor(gl_FragCoord.xy / 3.0);
    float place = mod(4.0 * (cell.x + 3.0 * cell.y) + 0.5, 9.0);
    phase = place / 9.0;
    heading = vec2(cos(place * GOLDEN_ANGLE), sin(place * GOLDEN_ANGLE));

    ivec2 at = ivec2(gl_FragCoord.xy) * SUPERSAMPLE;
    float depth = depth_at(at);
    vec3 point = ray_at(at) * depth, normal = unpack_normal(texelFetch(shape_map, at, 0).xyz);
    float open = unoccluded_nearby(at, point, normal, depth) * unoccluded_above(point, normal);
    sun_out = vec4(depth < SKY_DEPTH ? vec2(sun_visibility(point, normal), open) : vec2(1.0), pack_depth(depth));
    vec4 lamps = vec4(1.0);
    int lamp = 0;
    do {
        vec4 which = vec4(equal(ivec4(lamp), ivec4(0, 1, 2, 3)));
        float seen = lamp_visibility(lamp, which, point, normal);
        lamps -= which * (lamp < shadowed_lamps ? 1.0 - seen : 0.0);
    } while (++lamp < shadowed_lamps);
    lamp_out = lamps;
}
