// From samples to pixels: a weighted mean, or with only one a pixel, a blur along any edge that it lies on.
uniform sampler2D shaded_map;
out vec4 color_out;

vec3 at(vec2 offset) {
    return textureLod(shaded_map, (gl_FragCoord.xy * float(SUPERSAMPLE) + offset) / vec2(textureSize(shaded_map, 0)), 0.0).rgb;
}

void main() {
#if SUPERSAMPLE == 1
    const vec3 LUMA = vec3(0.3, 0.59, 0.11);
    float a = dot(at(vec2(-0.5, -0.5)), LUMA), b = dot(at(vec2(0.5, -0.5)), LUMA);
    float c = dot(at(vec2(-0.5, 0.5)), LUMA), d = dot(at(vec2(0.5, 0.5)), LUMA);
    vec2 along = vec2(c + d - a - b, a + c - b - d);
    along = clamp(along / (min(abs(along.x), abs(along.y)) + 0.06), -2.5, 2.5) * 0.35;
    color_out = vec4(0.5 * (at(along) + at(-along)), 1.0);
#else
    // A little wider than the pixel, so that thin, bright edges do not break into dashes.
    color_out = vec4(0.25 * (at(vec2(0.7, 0.7)) + at(vec2(-0.7, 0.7)) + at(vec2(0.7, -0.7)) + at(vec2(-0.7, -0.7))), 1.0);
#endif
}
