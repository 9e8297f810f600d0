// A vertex of an instance, relative to the view's origin.
uniform mat4 clip;
uniform vec3 origin;
in vec3 position;
in vec4 row_x, row_y, row_z;

vec3 turned(vec3 local) {
    return vec3(dot(row_x.xyz, local), dot(row_y.xyz, local), dot(row_z.xyz, local));
}

vec3 placed(vec3 local) {
    return turned(local) + (vec3(row_x.w, row_y.w, row_z.w) - origin);
}
