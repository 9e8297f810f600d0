// The sky, the air in front of a surface, and the way from light to a colour on the screen.
uniform sampler2D sky_map;
uniform vec4 fog;  // density at the eye; falloff; start distance; greatest opacity
uniform vec4 fog_color;  // colour; whether to use it instead of the sky's

vec3 sky_along(vec3 ray) {
    vec2 at = ray.xy / max(1.0 + ray.z, length(ray.xy) * 1.008 + 1e-6);
    return textureLod(sky_map, at * 0.5 + 0.5, 0.0).rgb;
}

// Unreal's exponential height fog, integrated along the ray.
float fog_opacity(vec3 ray, float range) {
    float start = min(fog.z, range), climb = fog.y * ray.z * (range - start);
    climb = abs(climb) < 0.01 ? 0.01 : max(climb, -60.0);
    float density = fog.x * exp2(clamp(-fog.y * ray.z * start, -60.0, 30.0));
    return min(1.0 - exp2(-min(density * (range - start) * (1.0 - exp2(-climb)) / climb, 60.0)), fog.w);
}

vec3 through_fog(vec3 color, vec3 sky, vec3 ray, float range) {
    return mix(color, mix(mix(sky, sky_horizon, clamp(ray.z * 6.0, 0.0, 1.0)), fog_color.rgb, fog_color.a), fog_opacity(ray, range));
}

// Leaves ordinary colours alone, and rolls highlights off towards white without turning their hue.
vec3 to_screen(vec3 color) {
    color = max(color, 0.0);
    float least = min(color.r, min(color.g, color.b));
    color -= 0.02 * least / (least + 0.05);  // takes off the veil of everyday reflections
    float peak = max(color.r, max(color.g, color.b)), excess = max(peak - 0.62, 0.0);
    float shown = min(peak, 0.62) + 0.38 * excess / (excess + 0.38);
    color = mix(vec3(shown), color * (shown / max(peak, 1e-6)), 1.0 / (1.0 + 0.16 * (peak - shown)));
    return mix(12.92 * color, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, greaterThan(color, vec3(0.0031308)));
}
