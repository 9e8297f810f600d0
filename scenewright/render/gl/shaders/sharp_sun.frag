// The sun's shadow from one look-up a sample, for pictures whose cells are too coarse to show it.
#include "screen.glsl"
#include "shadows.glsl"
out vec4 sun_out;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    start_spiral();
    sun_out = vec4(sun_visibility(ray_at(at) * depth_at(at), unpack_normal(texelFetch(shape_map, at, 0).xyz)));
}
