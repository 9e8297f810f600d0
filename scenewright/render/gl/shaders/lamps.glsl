// Local lights. The first few may have shadows, and are black where the scene has fewer.
struct Lamp {
    vec4 place;  // position; radius
    vec4 color;  // colour; 1 / reach²
    vec4 axis;  // axis; whether it is a spot
    vec4 cone;  // where the cone starts, and how fast it rises; where a shade starts and ends
    vec3 room;  // whether its light, and its bounce, stay in the room; how much it bounces
};

steady vec4 first_lamps[FIRST_LAMP_ROWS];
uniform vec3 lamp_rooms[MOST_LAMPS];
#define FIRST_LAMP(n) Lamp(first_lamps[4 * n], first_lamps[4 * n + 1], first_lamps[4 * n + 2], first_lamps[4 * n + 3], lamp_rooms[n])

uniform int further_count;
uniform vec4 further_lamps[4 * (MOST_LAMPS - SHADOWED_LAMPS)];

Lamp further_lamp(int n) {
    return Lamp(further_lamps[4 * n], further_lamps[4 * n + 1], further_lamps[4 * n + 2], further_lamps[4 * n + 3],
        lamp_rooms[n + SHADOWED_LAMPS]);
}
