// From a sample on the screen back to the world, relative to the eye.
#include "packing.glsl"
uniform sampler2D depth_map, shape_map;
uniform mat3 rays;
uniform float near;
uniform ivec2 last_pixel;
const float SKY_DEPTH = 1e7;

vec3 ray_at(ivec2 at) { return rays * vec3(vec2(at) + 0.5, 1.0); }

float depth_at(ivec2 at) {
    float nearness = 1.0 - texelFetch(depth_map, at, 0).r;
    return nearness > 0.0 ? min(near / nearness, 0.99 * SKY_DEPTH) : SKY_DEPTH;
}
