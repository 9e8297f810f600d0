// From a sample on the screen back to the world, relative to the eye.
#include "packing.glsl"
uniform sampler2D depth_map, shape_map;
steady mat3 rays;
steady ivec2 last_cell;  // Visibility is worked out once for each cell of CELL × CELL samples.
const float SKY_DEPTH = 1e7;

vec3 ray_at(ivec2 at) { return rays * vec3(vec2(at) + 0.5, 1.0); }

float depth_at(ivec2 at) {
    float depth = texelFetch(depth_map, at, 0).r;
    return depth > 0.0 ? min(depth, 0.99 * SKY_DEPTH) : SKY_DEPTH;
}
