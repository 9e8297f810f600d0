// Local lights. Each takes four rows and an entry of `lamp_rooms`.
struct Lamp {
    vec4 place;  // position; radius
    vec4 color;  // colour; 1 / reach²
    vec4 axis;  // axis; whether it is a spot
    vec4 cone;  // where the cone starts, and how fast it rises; where a shade starts and ends
    vec3 room;  // whether its light, and its bounce, stay in the room; how much it bounces
};

uniform int lamp_count;
uniform vec4 all_lamps[4 * MOST_LAMPS];
uniform vec3 lamp_rooms[MOST_LAMPS];
steady vec4 first_lamps[FIRST_LAMP_ROWS];  // those that may have shadows; black where the scene has fewer

#define LAMP(rows, n) Lamp(rows[4 * n], rows[4 * n + 1], rows[4 * n + 2], rows[4 * n + 3], lamp_rooms[n])
