// How values are kept in eight bits a channel.
const float BRIGHTEST_GLOW = 8.0;

// Scaled so that the axes, which most walls and floors follow, are exact.
vec3 pack_normal(vec3 normal) { return (normal * 127.0 + 128.0) / 255.0; }
vec3 unpack_normal(vec3 stored) { return normalize(stored * 255.0 - 128.0); }

// Close to the sRGB curve, without a power.
vec3 from_srgb(vec3 color) { return color * (color * (color * 0.305 + 0.682) + 0.013); }

// A distance's logarithm, in two channels: a difference of 1 is a factor of two.
vec2 pack_depth(float depth) {
    float steps = clamp(log2(depth) / 24.0, 0.0, 1.0) * 255.0;
    return vec2(floor(steps) / 255.0, fract(steps));
}
float unpack_log_depth(vec2 stored) { return (stored.x + stored.y / 255.0) * 24.0; }
