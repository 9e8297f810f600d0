// Soft look-ups in the shadow atlas, and the sun's shadow.
uniform sampler2D shadow_depths;
uniform sampler2DShadow shadow_tests;
steady float tile_size;
steady int cascade_count;
steady vec4 cascades[CASCADES];  // centre along the sun's axes; half width
steady mat3 sun_axes;
steady float sun_depth, sun_softness;

const float GOLDEN_ANGLE = 2.3999632;
const vec2 ATLAS_TILES = vec2(9.0, 6.0);
float phase;  // this cell's place in its block, from 0 to 1
vec2 heading;

void start_spiral() {
    vec2 cell = floor(gl_FragCoord.xy) - 3.0 * floor(gl_FragCoord.xy / 3.0);
    float place = mod(4.0 * (cell.x + 3.0 * cell.y) + 0.5, 9.0);
    phase = place / 9.0;
    heading = vec2(cos(place * GOLDEN_ANGLE), sin(place * GOLDEN_ANGLE));
}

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
        sum += lit(at, slope, SUN_TAPS == 1 ? vec2(0.0) : on_disc(tap, SUN_TAPS) * radius);
    #end
    return number < 0.0 ? 1.0 : sum / float(SUN_TAPS);
}
