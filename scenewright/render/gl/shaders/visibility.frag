// How much of the sun, each lamp and the surroundings a cell sees. Each cell of a 3×3 block takes different
// samples of one spiral, and the blur that follows pools them.
#include "screen.glsl"
#include "shadows.glsl"
steady int shadowed_lamps;
steady vec4 lamp_places[SHADOWED_LAMPS];  // position; radius
steady vec4 lamp_clearances;
steady vec4 overhead;  // centre; half width
steady float overhead_depth;
layout(location = 0) out vec4 sun_out;  // sun; surroundings; depth
layout(location = 1) out vec4 lamp_out;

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
    float reach = min(0.05 * float(last_cell.x * CELL) * sample_size, 20.0 + 0.02 * depth), sum = 0.0;
    #unroll tap OCCLUSION_TAPS
        float out_by = share(tap, OCCLUSION_TAPS);
        vec2 offset = direction(tap) * (out_by * (0.3 + 0.7 * out_by) * reach / sample_size + 1.5);
        ivec2 there = clamp(at + ivec2(offset), ivec2(0), last_cell * CELL);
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
    start_spiral();
    ivec2 at = ivec2(gl_FragCoord.xy) * CELL;
    float depth = depth_at(at);
    vec3 point = ray_at(at) * depth, normal = unpack_normal(texelFetch(shape_map, at, 0).xyz);
    float open = unoccluded_nearby(at, point, normal, depth) * unoccluded_above(point, normal);
    float sun = SHARP_SUN == 1 ? 1.0 : sun_visibility(point, normal);
    sun_out = vec4(depth < SKY_DEPTH ? vec2(sun, open) : vec2(1.0), pack_depth(depth));
    vec4 lamps = vec4(1.0);
    int lamp = 0;
    do {
        vec4 which = vec4(equal(ivec4(lamp), ivec4(0, 1, 2, 3)));
        float seen = lamp_visibility(lamp, which, point, normal);
        lamps -= which * (lamp < shadowed_lamps ? 1.0 - seen : 0.0);
    } while (++lamp < shadowed_lamps);
    lamp_out = lamps;
}
