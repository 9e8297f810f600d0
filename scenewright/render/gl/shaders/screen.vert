// One triangle that covers the target, as far off as can be, so that a depth test tells surfaces from the background.
void main() {
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 1.0, 1.0);
}
